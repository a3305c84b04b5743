package io.flinkdelta.common.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A date or time from an option or a partition value. The text is ISO 8601, and may have a space instead of the
 * {@code T}. The time of day and the offset are optional.
 */
@Internal
public record ParsedTime(LocalDateTime local, @Nullable ZoneOffset offset) {
    /**
     * Parses the whole text.
     *
     * @throws DateTimeException if it is not a time, or names a day that does not exist
     */
    public static ParsedTime parse(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        TimeScanner scanner = new TimeScanner();
        if (!scanner.scanTimestamp(bytes, 0, bytes.length)) {
            throw new DateTimeException("not a time: " + text);
        }
        LocalTime time = LocalTime.ofSecondOfDay(scanner.secondOfDay()).withNano(scanner.nanos());
        return new ParsedTime(LocalDate.ofEpochDay(scanner.epochDay()).atTime(time), scanner.zoneOffset());
    }

    /** Returns the instant. The zone applies only if the text had no offset. */
    public Instant toInstant(ZoneId zone) {
        return local.atZone(offset != null ? offset : zone).toInstant();
    }
}
