package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import io.flinkdelta.format.variant.binary.VariantJsonWriter;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Casts to DATE or a timestamp as Spark does. Wall-clock times are in the session's zone, and a number counts seconds
 * since 1970.
 */
final class TimeCast extends TimeConverter {
    /** A year, a month or a day. Any text may follow a day, after a space or a T. */
    private static final Pattern DATE = Pattern.compile(
            "(?<year>[+-]?\\d{4,7})(?:-(?<month>\\d\\d?)(?:-(?<day>\\d\\d?)(?:[ T](?<rest>.*))?)?)?", Pattern.DOTALL);

    /** An hour, a minute or a second. A zone may follow a second. */
    private static final Pattern TIME = Pattern.compile(
            "(?<hour>\\d\\d?)(?::(?<minute>\\d\\d?)(?::(?<second>\\d\\d?+)(?:\\.(?<fraction>\\d*+))?+(?<zone>\\D.*)?)?)?");

    private static final Pattern SINGLE_DIGIT = Pattern.compile("(?<=[+-])\\d(?=:)|(?<=[+-]\\d\\d?:)\\d$");

    private final ZoneId zone;

    TimeCast(Context context, Primitive type) {
        super(context, type);
        zone = context.rules().zone();
    }

    @Override
    boolean convert(int slot, ValueCursor value) {
        try {
            return switch (value.type()) {
                case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
                    isOfOwnKind(value.type(), type)
                            ? super.convert(slot, value)
                            : storeLocal(slot, toLocal(value), zone);
                case STRING -> parse(slot, TrimmedString.withoutControls(value));
                // Flink's VARIANT has these as strings, and a cast must not depend on where it runs.
                case TIMESTAMP_NANOS, TIMESTAMP_NTZ_NANOS -> parse(slot, VariantJsonWriter.toText(value));
                default -> type.is(TypeKind.TIMESTAMP) && storeSeconds(slot, value);
            };
        } catch (DateTimeException | ArithmeticException outOfRange) {
            return false;
        }
    }

    private LocalDateTime toLocal(ValueCursor time) {
        return time.type() == ValueType.DATE
                ? LocalDate.ofEpochDay(time.bits()).atStartOfDay()
                : LocalDateTime.ofInstant(
                        Instant.EPOCH.plus(time.bits(), ChronoUnit.MICROS),
                        time.type() == ValueType.TIMESTAMP ? zone : ZoneOffset.UTC);
    }

    private boolean storeLocal(int slot, LocalDateTime time, ZoneId in) {
        if (type.is(TypeKind.DATE)) {
            long day = time.toLocalDate().toEpochDay();
            return TypeKind.INTEGER.fits(day) && store(slot, day);
        }
        Instant instant =
                time.atZone(type.is(TypeKind.TIMESTAMP) ? in : ZoneOffset.UTC).toInstant();
        return storeTime(slot, instant.getEpochSecond(), instant.getNano());
    }

    private boolean storeSeconds(int slot, ValueCursor seconds) {
        long micros;
        if (seconds.type().isInteger()) {
            micros = Math.multiplyExact(seconds.bits(), Micros.PER_SECOND);
        } else if (seconds.type().isDecimal()) {
            micros = seconds.toDecimal()
                    .movePointRight(Primitive.MICROS_PRECISION)
                    .toBigInteger()
                    .longValueExact();
        } else if ((seconds.type() == ValueType.FLOAT || seconds.type() == ValueType.DOUBLE)
                && Math.abs(seconds.toDouble() * Micros.PER_SECOND) <= 0x1p63) {
            micros = (long) (seconds.toDouble() * Micros.PER_SECOND);
        } else {
            return false;
        }
        return storeCount(slot, micros, (int) Micros.PER_SECOND);
    }

    /**
     * Spark also takes a time without a date, as today's. That is refused here, because a replayed row must give the
     * same result.
     */
    private boolean parse(int slot, String text) {
        Matcher date = DATE.matcher(text);
        if (!date.matches()) {
            return false;
        }
        LocalDate day = LocalDate.of(number(date, "year", 0), number(date, "month", 1), number(date, "day", 1));
        if (type.is(TypeKind.DATE) || date.group("rest") == null) {
            return storeLocal(slot, day.atStartOfDay(), zone);
        }
        Matcher time = TIME.matcher(date.group("rest"));
        if (!time.matches()) {
            return false;
        }
        int nanos = Integer.parseInt(Objects.requireNonNullElse(time.group("fraction"), "")
                .concat("000000000")
                .substring(0, 9));
        return storeLocal(
                slot,
                day.atTime(number(time, "hour", 0), number(time, "minute", 0), number(time, "second", 0), nanos),
                time.group("zone") == null
                        ? zone
                        : ZoneId.of(
                                SINGLE_DIGIT.matcher(time.group("zone").trim()).replaceAll("0$0"), ZoneId.SHORT_IDS));
    }

    private static int number(Matcher parts, String name, int otherwise) {
        return parts.group(name) == null ? otherwise : Integer.parseInt(parts.group(name));
    }
}
