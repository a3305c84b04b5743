package io.flinkdelta.flink.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowRateLimiterTest {
    private static final long MILLISECOND = 1_000_000;

    private long now;

    /** Emits rows for the given time, with a timer that is a millisecond late. Returns the total emitted by then. */
    private long emit(RowRateLimiter rateLimiter, long emitted, long millis) {
        long rows = emitted;
        for (long end = now + millis * MILLISECOND; now < end; ) {
            long wait = rateLimiter.nanosUntilDue(rows);
            rows += wait == 0 ? 1 : 0;
            now += wait == 0 ? 0 : wait + MILLISECOND;
        }
        return rows;
    }

    @ParameterizedTest
    @CsvSource({"0.25, 3, 3", "100, 1000, 1001", "100000, 999800, 1000001"})
    void rowsComeAtTheRate(double rate, long fewest, long most) {
        assertThat(emit(new RowRateLimiter(rate, () -> now), 0, 10_000)).isBetween(fewest, most);
    }

    @Test
    void aPauseEarnsNoBurst() {
        RowRateLimiter rateLimiter = new RowRateLimiter(1000, () -> now);
        now += 60_000 * MILLISECOND;

        assertThat(emit(rateLimiter, 0, 100)).isBetween(100L, 122L);
    }
}
