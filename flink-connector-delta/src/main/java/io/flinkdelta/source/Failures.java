package io.flinkdelta.source;

import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.ScanSpec;
import java.util.List;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.FlinkRuntimeException;

/** Decides what a failure does to the job. */
final class Failures {
    private Failures() {}

    /**
     * A fault of the table ends the job, which under Flink's default strategy would otherwise
     * restart for ever. A fault of the storage is left to that strategy.
     */
    static RuntimeException toJobFailure(Throwable failure) {
        return failure instanceof DeltaReadException
                ? new SuppressRestartsException(failure)
                : new FlinkRuntimeException(failure);
    }

    /** Fails unless state that was taken on one snapshot can go on in a job planned on another. */
    static void checkRestorable(ScanSpec job, BoundVersion restored) {
        String problem = null;
        List<String> before = restored.binding().describeOutputs();
        List<String> now = job.snapshot().binding().describeOutputs();
        if (!restored.tableId().equals(job.snapshot().tableId())) {
            problem = ("The restored state belongs to table id %s, but this table has id %s: it was"
                            + " dropped and created again, or it is another table. Start the job without the"
                            + " state.")
                    .formatted(restored.tableId(), job.snapshot().tableId());
        } else if (!before.equals(now)) {
            problem = ("The restored scan of version %d reads %s, but this query reads %s. Finish it"
                            + " with the same columns, or start the job without the state.")
                    .formatted(restored.version(), before, now);
        }
        if (problem != null) {
            throw toJobFailure(new DeltaReadException(job.table().toString(), problem));
        }
    }
}
