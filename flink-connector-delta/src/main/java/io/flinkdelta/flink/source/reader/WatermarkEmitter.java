package io.flinkdelta.flink.source.reader;

import io.flinkdelta.flink.internals.IdleTimeoutProbe;
import io.flinkdelta.flink.source.changelog.VersionWatermark;
import io.flinkdelta.flink.source.event.GlobalProgressEvent;
import java.time.Duration;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.jspecify.annotations.Nullable;

/**
 * Turns the {@link GlobalProgressEvent}s that a reader receives into version watermarks, event-time watermarks and
 * idleness. The task thread owns it.
 */
final class WatermarkEmitter {
    /**
     * After idleness, watermarks wait this long. Downstream operators ignore idle readers, so one reader's watermark
     * must not overtake the other readers' active status while that is still in their network buffers.
     */
    private static final long WAKING_NANOS = Duration.ofSeconds(1).toNanos();

    private final @Nullable LongConsumer versionOutput;
    private final long idleTimeoutNanos;
    private final LongSupplier clock;

    private GlobalProgressEvent progress = GlobalProgressEvent.START;
    private boolean hasNewProgress = true;
    private long emittedVersion = Long.MIN_VALUE;
    private Phase phase = Phase.ACTIVE;
    private long phaseStart;

    private enum Phase {
        ACTIVE,
        CAUGHT_UP,
        IDLE,
        WAKING
    }

    /**
     * The clock gives nanoseconds.
     *
     * @param versionOutput receives a changelog's complete versions. It is null for any other scan
     */
    WatermarkEmitter(@Nullable LongConsumer versionOutput, long idleTimeoutNanos, LongSupplier clock) {
        this.versionOutput = versionOutput;
        this.idleTimeoutNanos = idleTimeoutNanos;
        this.clock = clock;
    }

    void onProgress(GlobalProgressEvent latest) {
        progress = latest;
        hasNewProgress = true;
        if (phase == Phase.CAUGHT_UP) {
            phase = Phase.ACTIVE;
        }
    }

    /**
     * Returns the nanoseconds until the next watermark or idleness change, or {@link Long#MAX_VALUE} if nothing is due
     * until new progress arrives.
     */
    long nanosUntilDue() {
        if (hasNewProgress) {
            return 0;
        }
        return switch (phase) {
            case ACTIVE, IDLE -> Long.MAX_VALUE;
            case CAUGHT_UP -> Math.max(0, idleTimeoutNanos - (clock.getAsLong() - phaseStart));
            case WAKING -> Math.max(0, WAKING_NANOS - (clock.getAsLong() - phaseStart));
        };
    }

    void emitIfDue(WatermarkOutput output) {
        if (nanosUntilDue() > 0) {
            return;
        }
        boolean isTimeUp = !hasNewProgress;
        hasNewProgress = false;
        emitVersion(progress.completeVersion());
        if (phase == Phase.IDLE) {
            output.markActive();
            enter(Phase.WAKING);
        } else if (phase == Phase.CAUGHT_UP) {
            output.markIdle();
            enter(Phase.IDLE);
        } else if (phase == Phase.ACTIVE || isTimeUp) {
            output.emitWatermark(new Watermark(progress.watermark()));
            enter(progress.isCaughtUp() && idleTimeoutNanos != IdleTimeoutProbe.NEVER ? Phase.CAUGHT_UP : Phase.ACTIVE);
        }
    }

    /**
     * Call it when the reader has no more splits. It marks the reader active, because Flink would drop an idle reader's
     * final watermark.
     */
    void finish(WatermarkOutput output) {
        emitVersion(VersionWatermark.ALL);
        output.markActive();
    }

    private void enter(Phase next) {
        phase = next;
        phaseStart = clock.getAsLong();
    }

    private void emitVersion(long version) {
        if (versionOutput != null && version > emittedVersion) {
            emittedVersion = version;
            versionOutput.accept(version);
        }
    }
}
