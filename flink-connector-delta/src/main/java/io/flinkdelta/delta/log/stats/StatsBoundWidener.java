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

/** Widens a minimum or a maximum from the log's statistics, so that it holds despite the known faults of writers. */
enum StatsBoundWidener {
    LOWER(-1),
    UPPER(1);

    /** delta-rs passes decimals through a double, which is inexact from this unscaled value on. */
    private static final BigInteger INEXACT = BigInteger.TEN.pow(15);

    private static final BigInteger MARGIN = BigInteger.TEN.pow(14);

    /** Before this time, some zones had offsets with seconds, which Spark leaves out. */
    private static final long WHOLE_MINUTES = LocalDate.of(1973, 1, 1).toEpochDay() * Micros.PER_DAY;

    /** Before this time, {@code java.util} and {@code java.time} disagree on offsets. */
    private static final long AGREED_OFFSETS = LocalDate.of(1901, 1, 1).toEpochDay() * Micros.PER_DAY;

    /**
     * Spark truncates strings at 32 characters. Parquet writers truncate at 64 bytes, or at the character boundary just
     * before that.
     */
    private static final int CUT_CHARS = 32;

    private static final int CUT_BYTES = 60;

    /**
     * The characters that versions of Spark append to a truncated maximum. Not all of them sort above every character.
     * A question mark before one may replace half of a surrogate pair.
     */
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

    /** The column may have been a float when the file was written, and a float's 0.1 differs from a double's 0.1. */
    private Constant ofDouble(double bound, Primitive type) {
        double asFloat = (float) bound;
        return Constant.floating(this == LOWER ? Math.min(bound, asFloat) : Math.max(bound, asFloat), type);
    }

    /** Writers truncate timestamps to milliseconds. */
    private Constant timestamp(long micros, Primitive type) {
        long margin = micros < AGREED_OFFSETS ? Micros.PER_DAY : micros < WHOLE_MINUTES ? 60 * Micros.PER_SECOND : 0;
        long widened = Math.addExact(micros, sign * margin + (this == UPPER ? Micros.PER_MILLI : 0));
        return new Constant.OfLong(Micros.truncate(widened, type.precision()));
    }

    /** A maximum that may have been truncated must cover every string that begins with it. */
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
