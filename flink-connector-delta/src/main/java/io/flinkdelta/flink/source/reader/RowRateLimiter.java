package io.flinkdelta.flink.source.reader;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Limits the rate of a reader's rows. Flink's own limiter is not used, because it spins while it waits. The task thread
 * owns this.
 */
final class RowRateLimiter {
    /** Timers are not exact, so a reader may catch up by this much. A longer pause does not allow a larger burst. */
    private static final long CREDIT_NANOS = Duration.ofMillis(20).toNanos();

    private final double nanosPerRow;
    private final LongSupplier clock;

    /** The row with this number was due at {@link #firstTime}. Later rows follow at even intervals. */
    private long firstRow;

    private long firstTime;

    /** The clock gives nanoseconds. */
    RowRateLimiter(double rowsPerSecond, LongSupplier clock) {
        nanosPerRow = 1e9 / rowsPerSecond;
        this.clock = clock;
        firstTime = clock.getAsLong();
    }

    /** Returns how long the next row must wait, given the number of rows emitted so far. */
    long nanosUntilDue(long emitted) {
        long now = clock.getAsLong();
        long wait = firstTime - now + (long) ((emitted - firstRow) * nanosPerRow);
        if (wait < -CREDIT_NANOS) {
            firstRow = emitted;
            firstTime = now - CREDIT_NANOS;
        }
        return Math.max(0, wait);
    }
}
