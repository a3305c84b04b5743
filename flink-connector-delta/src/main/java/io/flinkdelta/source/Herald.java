package io.flinkdelta.source;

import io.flinkdelta.changelog.VersionMark;
import java.time.Duration;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.jspecify.annotations.Nullable;

/** Passes the {@link Frontier} on to a reader's output, as version marks, watermarks and idleness. The task thread owns it. */
final class Herald {
    /**
     * Downstream operators ignore an idle reader. After idleness, watermarks wait this long, so that the news that the
     * others are active again is not overtaken by one reader's watermark while it lies in their network buffers.
     */
    private static final long WAKING_NANOS = Duration.ofSeconds(1).toNanos();

    private final @Nullable LongConsumer marks;
    private final long idleTimeoutNanos;
    private final LongSupplier clock;

    private Frontier frontier = Frontier.START;
    private boolean hasNews = true;
    private long mark = Long.MIN_VALUE;
    private Phase phase = Phase.ACTIVE;
    private long phaseStart;

    private enum Phase {
        ACTIVE,
        QUIET,
        IDLE,
        WAKING
    }

    /**
     * Takes a clock of nanoseconds.
     *
     * @param marks takes a changelog's version marks
     */
    Herald(@Nullable LongConsumer marks, long idleTimeoutNanos, LongSupplier clock) {
        this.marks = marks;
        this.idleTimeoutNanos = idleTimeoutNanos;
        this.clock = clock;
    }

    void learn(Frontier news) {
        frontier = news;
        hasNews = true;
        if (phase == Phase.QUIET) {
            phase = Phase.ACTIVE;
        }
    }

    /** How long until it has something to announce; {@link Long#MAX_VALUE} if that takes news. */
    long nanosUntilDue() {
        if (hasNews) {
            return 0;
        }
        return switch (phase) {
            case ACTIVE, IDLE -> Long.MAX_VALUE;
            case QUIET -> Math.max(0, idleTimeoutNanos - (clock.getAsLong() - phaseStart));
            case WAKING -> Math.max(0, WAKING_NANOS - (clock.getAsLong() - phaseStart));
        };
    }

    void announce(WatermarkOutput output) {
        if (nanosUntilDue() > 0) {
            return;
        }
        boolean isTimeUp = !hasNews;
        hasNews = false;
        mark(frontier.completeVersion());
        if (phase == Phase.IDLE) {
            output.markActive();
            enter(Phase.WAKING);
        } else if (phase == Phase.QUIET) {
            output.markIdle();
            enter(Phase.IDLE);
        } else if (phase == Phase.ACTIVE || isTimeUp) {
            output.emitWatermark(new Watermark(frontier.watermark()));
            enter(frontier.isQuiet() && idleTimeoutNanos != IdleTimeoutProbe.NEVER ? Phase.QUIET : Phase.ACTIVE);
        }
    }

    /** For a reader that has no more to read. Flink would drop the last watermark of an idle one. */
    void finish(WatermarkOutput output) {
        mark(VersionMark.ALL);
        output.markActive();
    }

    private void enter(Phase next) {
        phase = next;
        phaseStart = clock.getAsLong();
    }

    private void mark(long version) {
        if (marks != null && version > mark) {
            mark = version;
            marks.accept(version);
        }
    }
}
