package io.flinkdelta.flink.source.runtime;

import io.flinkdelta.delta.scan.spec.ScanSpec;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How a job runs, which determines when a row is known to have reached the sinks. */
@Internal
public enum Execution {
    BATCH,
    STREAMING,
    CHECKPOINTED,
    /**
     * A DataStream program may choose its mode after it has built the source. The readers then find it out, and tell
     * the enumerator.
     */
    UNKNOWN;

    private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

    public static Execution of(boolean isBatch, ReadableConfig job) {
        if (isBatch) {
            return BATCH;
        }
        return job.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                        .filter(interval -> interval.toMillis() > 0 && interval.toMillis() < Long.MAX_VALUE)
                        .isPresent()
                ? CHECKPOINTED
                : STREAMING;
    }

    /** Warns of a scan that follows the log in a job without checkpoints. */
    public void warnIfUnsafe(ScanSpec scan) {
        if (this == STREAMING && scan.lastVersion() > scan.snapshot().version()) {
            LOG.warn(
                    "The job follows the Delta table at {} without checkpoints. After a failure it would start over and repeat its rows, and the JobManager's heap grows with every commit. Set '{}'.",
                    scan.table(),
                    CheckpointingOptions.CHECKPOINTING_INTERVAL.key());
        }
    }
}
