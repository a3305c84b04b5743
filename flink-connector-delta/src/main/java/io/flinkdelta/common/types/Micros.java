package io.flinkdelta.common.types;

import java.time.Instant;
import org.apache.flink.annotation.Internal;

/** Arithmetic on timestamps, which are microseconds since the epoch. */
@Internal
public final class Micros {
    public static final long PER_MILLI = 1_000;
    public static final long PER_SECOND = 1_000_000;
    public static final long PER_DAY = 86_400 * PER_SECOND;

    private static final long[] UNIT_BY_PRECISION = {1_000_000, 100_000, 10_000, 1_000, 100, 10, 1};

    private Micros() {}

    public static long of(Instant instant) {
        return Math.addExact(Math.multiplyExact(instant.getEpochSecond(), PER_SECOND), instant.getNano() / 1000);
    }

    /** Drops the fractional digits beyond a precision of 0 to 6. */
    public static long truncate(long micros, int precision) {
        return micros - Math.floorMod(micros, UNIT_BY_PRECISION[precision]);
    }
}
