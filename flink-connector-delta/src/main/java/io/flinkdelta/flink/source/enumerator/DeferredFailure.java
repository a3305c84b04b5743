package io.flinkdelta.flink.source.enumerator;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.flink.source.runtime.Execution;
import io.flinkdelta.flink.source.runtime.JobFailures;
import java.time.Duration;

/**
 * Delays the failure at a commit until the earlier commits have reached the sinks. It waits for a second after the
 * readers have finished them. If the job takes Flink checkpoints, it then waits for one, and for another second. The
 * coordinator thread owns it.
 */
final class DeferredFailure {
    static final Duration TICK = Duration.ofMillis(250);
    private static final int TICKS_TO_FLUSH = 4;
    private static final long NOT_YET = Long.MAX_VALUE;

    private final DeltaReadException failure;

    private long ticks;
    private long checkpoint = NOT_YET;
    private long ticksAtCheckpoint = NOT_YET;

    DeferredFailure(DeltaReadException failure) {
        this.failure = failure;
    }

    /**
     * Fails the job once the wait is over. {@code isAllEmitted} says whether the readers have emitted every row before
     * the failing commit.
     */
    void tick(Execution execution, boolean isAllEmitted) {
        if (execution == Execution.BATCH) {
            throw JobFailures.toJobFailure(failure);
        } else if (!isAllEmitted) {
            restart();
        } else if (++ticks - (execution == Execution.CHECKPOINTED ? ticksAtCheckpoint : 0) > TICKS_TO_FLUSH) {
            throw JobFailures.toJobFailure(failure);
        }
    }

    void restart() {
        ticks = 0;
        checkpoint = NOT_YET;
        ticksAtCheckpoint = NOT_YET;
    }

    void beginCheckpoint(long id) {
        if (ticks > TICKS_TO_FLUSH) {
            checkpoint = Math.min(checkpoint, id);
        }
    }

    void completeCheckpoint(long id) {
        if (id >= checkpoint) {
            ticksAtCheckpoint = Math.min(ticksAtCheckpoint, ticks);
        }
    }
}
