package io.flinkdelta.delta.log.stats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Micros;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The minimum or the maximum in a file's statistics, and how far out it must be moved to hold for any writer. */
enum StatsBoundWidener {
    LOWER(-1),
    UPPER(1);

    /** From this on, a decimal does not survive the double that delta-rs takes it through. */
    private static final BigInteger INEXACT = BigInteger.TEN.pow(15);

    private static final BigInteger MARGIN = BigInteger.TEN.pow(14);

    /** Until then some zones had seconds in their offset, which Spark leaves out. */
    private static final long WHOLE_MINUTES = LocalDate.of(1973, 1, 1).toEpochDay() * Micros.PER_DAY;

    /** Until then Java's two time libraries disagree on offsets. */
    private static final long AGREED_OFFSETS = LocalDate.of(1901, 1, 1).toEpochDay() * Micros.PER_DAY;

    /** Spark cuts strings at 32 characters. Parquet writers do at 64 bytes, or at a character just before. */
    private static final int CUT_CHARS = 32;

    private static final int CUT_BYTES = 60;

    /** What Spark's versions put after a cut maximum. Not all of them are above every character. A
     * question mark before it may stand for half of a character. */
    private static final Pattern TIE_BREAKER = Pattern.compile("\\??[\\x{7F}\\x{FFFD}\\x{10FFFF}]\\z");

    private final int sign;

    StatsBoundWidener(int sign) {
        this.sign = sign;
    }

    RoundingMode outwardRounding() {
        return this == LOWER ? RoundingMode.FLOOR : RoundingMode.CEILING;
    }

    /** Returns null if nothing is known. */
    @Nullable Constant widen(@Nullable Constant bound, Primitive type) {
        // The protocol defines no bounds for an interval, so the unit of one would be a guess.
        if (bound == null || type.isInterval()) {
            return null;
        }
        try {
            return switch (type.kind()) {
                case DECIMAL -> decimal(bound, type);
                case DOUBLE -> ofDouble(Double.longBitsToDouble(Constant.number(bound)), type);
                case TIMESTAMP, TIMESTAMP_NTZ -> timestamp(Constant.number(bound), type);
                case STRING -> this == LOWER ? bound : abovePrefix(bound);
                // The protocol defines no statistics for it.
                case BINARY -> null;
                default -> bound;
            };
        } catch (ArithmeticException outOfRange) {
            return null;
        }
    }

    private Constant decimal(Constant bound, Primitive type) {
        BigInteger unscaled = type.isShortDecimal()
                ? BigInteger.valueOf(Constant.number(bound))
                : new BigInteger(Constant.bytes(bound));
        BigInteger margin = unscaled.abs().compareTo(INEXACT) < 0
                ? BigInteger.ZERO
                : unscaled.abs().divide(MARGIN);
        return Constant.exact(this == LOWER ? unscaled.subtract(margin) : unscaled.add(margin), type);
    }

    /** The column may have been a float then, whose 0.1 is another number than a double's. */
    private Constant ofDouble(double bound, Primitive type) {
        double asFloat = (float) bound;
        return Constant.floating(this == LOWER ? Math.min(bound, asFloat) : Math.max(bound, asFloat), type);
    }

    /** Writers drop what is below a millisecond. */
    private Constant timestamp(long micros, Primitive type) {
        long margin = micros < AGREED_OFFSETS ? Micros.PER_DAY : micros < WHOLE_MINUTES ? 60 * Micros.PER_SECOND : 0;
        long widened = Math.addExact(micros, sign * margin + (this == UPPER ? Micros.PER_MILLI : 0));
        return new Constant.OfLong(Micros.truncate(widened, type.precision()));
    }

    /** A maximum that may have been cut stands for every string that begins with it. */
    private static Constant abovePrefix(Constant max) {
        String text = new String(Constant.bytes(max), UTF_8);
        Matcher tieBreaker = TIE_BREAKER.matcher(text);
        boolean hasTieBreaker = tieBreaker.find(Math.max(0, text.length() - 3));
        if (!hasTieBreaker && text.length() < CUT_CHARS && Constant.bytes(max).length < CUT_BYTES) {
            return max;
        }
        byte[] prefix = hasTieBreaker ? text.substring(0, tieBreaker.start()).getBytes(UTF_8) : Constant.bytes(max);
        byte[] above = Arrays.copyOf(prefix, prefix.length + 1);
        above[prefix.length] = (byte) 0xFF;
        return new Constant.OfBytes(above);
    }
}
