package io.flinkdelta.flink.source.reader;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Spaces a reader's rows out to a rate. Flink's own limiter spins while it waits. The task thread owns it. */
final class RowRateLimiter {
    /** Timers are not exact, so a reader may catch up by this much. Any longer pause earns no burst. */
    private static final long CREDIT_NANOS = Duration.ofMillis(20).toNanos();

    private final double nanosPerRow;
    private final LongSupplier clock;

    /** The rows from this count on are due at even steps from this time. */
    private long firstRow;

    private long firstTime;

    /** Takes a clock of nanoseconds. */
    RowRateLimiter(double rowsPerSecond, LongSupplier clock) {
        nanosPerRow = 1e9 / rowsPerSecond;
        this.clock = clock;
        firstTime = clock.getAsLong();
    }

    /** How long the next row must wait, when so many have been emitted. */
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
