package io.flinkdelta.flink.source.runtime;

import io.flinkdelta.common.error.DeltaReadException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.FlinkRuntimeException;

/** Decides what a failure does to the job. */
@Internal
public final class JobFailures {
    private JobFailures() {}

    /**
     * A fault of the table ends the job, which under Flink's default strategy would otherwise
     * restart for ever. A fault of the storage is left to that strategy.
     */
    public static RuntimeException toJobFailure(Throwable failure) {
        return failure instanceof DeltaReadException
                ? new SuppressRestartsException(failure)
                : new FlinkRuntimeException(failure);
    }
}
