package io.flinkdelta.format.parquet.convert;

import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.TypeKind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * Converts old dates and times from the hybrid Julian-Gregorian calendar to the proleptic Gregorian calendar. Spark 2
 * always wrote the hybrid calendar. Later versions write it in their legacy mode, and say so in the footer.
 */
@Internal
public final class CalendarRebase {
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

    /** Before 1900, {@code java.util} and {@code java.time} also disagree on zone offsets. */
    private static final long FIRST_AGREED_MICROS = LocalDate.of(1900, 1, 1).toEpochDay() * Micros.PER_DAY;

    private static final Pattern BEFORE_3_0 = Pattern.compile("[0-2]\\..*");
    private static final Pattern BEFORE_3_1 = Pattern.compile("([0-2]|3\\.0)\\..*");

    private final boolean hybrid;
    private final boolean hybridInt96;
    /** Null if neither the file nor the options name the zone. */
    private final @Nullable String writerZone;

    /** The default zone applies to a file that names no writer's zone. It is null if unknown. */
    public CalendarRebase(FileMetaData footer, @Nullable ZoneId defaultZone) {
        Map<String, String> keys = new HashMap<>();
        if (footer.isSetKey_value_metadata()) {
            for (KeyValue pair : footer.getKey_value_metadata()) {
                keys.put(pair.getKey(), Objects.requireNonNullElse(pair.getValue(), ""));
            }
        }
        String spark = keys.getOrDefault("org.apache.spark.version", "");
        hybrid = BEFORE_3_0.matcher(spark).matches() || keys.containsKey("org.apache.spark.legacyDateTime");
        hybridInt96 = BEFORE_3_1.matcher(spark).matches() || keys.containsKey("org.apache.spark.legacyINT96");
        String named = keys.getOrDefault("org.apache.spark.timeZone", "");
        writerZone = !named.isEmpty() ? named : defaultZone == null ? null : defaultZone.getId();
    }

    /** Converts epoch days in place. */
    ValueConversion dates() {
        if (!hybrid) {
            return ValueConversion.NONE;
        }
        Calendar calendar = hybridCalendar(ZoneOffset.UTC);
        return ValueConversion.map(days -> days >= FIRST_GREGORIAN_DAY
                ? days
                : dateAt(calendar, days * 86_400_000).toEpochDay());
    }

    /** Converts, in place, microseconds that were stored as INT64. */
    ValueConversion timestamps() {
        return hybrid ? rebaseMicros() : ValueConversion.NONE;
    }

    /** Converts, in place, microseconds that were stored as INT96. */
    ValueConversion int96Timestamps() {
        return hybridInt96 ? rebaseMicros() : ValueConversion.NONE;
    }

    /** Keeps the date and time of day that the writer saw in its zone. */
    private ValueConversion rebaseMicros() {
        if (writerZone == null) {
            return refuseOldTimes(
                    "a time before 1900 is in the Julian calendar, and the file does not name its writer's zone",
                    "Set 'partition.time-zone' to that zone.");
        }
        try {
            return rebaseMicros(ZoneId.of(writerZone, ZoneId.SHORT_IDS));
        } catch (DateTimeException unknownZone) {
            return refuseOldTimes(
                    "a time before 1900 is in the zone '%s', which this JVM does not know".formatted(writerZone),
                    "Run Flink on a newer JVM.");
        }
    }

    /** Fails only on a time before 1900. Later times need no zone. */
    private static ValueConversion refuseOldTimes(String clause, String remedy) {
        return ValueConversion.map(micros -> {
            if (micros < FIRST_AGREED_MICROS) {
                throw new UnsupportedException(clause, remedy);
            }
            return micros;
        });
    }

    private static ValueConversion rebaseMicros(ZoneId zone) {
        Calendar calendar = hybridCalendar(zone);
        return ValueConversion.map(micros -> {
            if (micros >= FIRST_AGREED_MICROS) {
                return micros;
            }
            long millis = Math.floorDiv(micros, Micros.PER_MILLI);
            LocalDate date = dateAt(calendar, millis);
            long local = micros + calendar.getTimeZone().getOffset(millis) * Micros.PER_MILLI;
            LocalTime time = LocalTime.ofNanoOfDay(Math.floorMod(local, Micros.PER_DAY) * 1000);
            try {
                return Micros.of(date.atTime(time).atZone(zone).toInstant());
            } catch (ArithmeticException outOfRange) {
                throw ValueConversion.doesNotFit(date, Primitive.of(TypeKind.TIMESTAMP));
            }
        });
    }

    private static Calendar hybridCalendar(ZoneId zone) {
        return new GregorianCalendar(TimeZone.getTimeZone(zone.normalized()), Locale.ROOT);
    }

    /** A 29 February that only the Julian calendar has becomes 1 March. */
    private static LocalDate dateAt(Calendar calendar, long millis) {
        calendar.setTimeInMillis(millis);
        int year = calendar.get(Calendar.YEAR);
        boolean isBeforeChrist = calendar.get(Calendar.ERA) == GregorianCalendar.BC;
        return LocalDate.of(isBeforeChrist ? 1 - year : year, calendar.get(Calendar.MONTH) + 1, 1)
                .plusDays(calendar.get(Calendar.DAY_OF_MONTH) - 1L);
    }
}
