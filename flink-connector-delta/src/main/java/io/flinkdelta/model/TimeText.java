package io.flinkdelta.model;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A date or time as it was written in an option or a partition value: ISO 8601, or the same with a
 * blank for the {@code T}. The time of day and the offset are optional.
 */
@Internal
public record TimeText(LocalDateTime local, @Nullable ZoneOffset offset) {
    private static final Pattern SYNTAX = Pattern.compile(
            "([+-]?\\d{4,7})-(\\d\\d?)-(\\d\\d?)"
                    + "(?:[ T](\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)? ?(Z|UTC|[+-]\\d\\d(?::?\\d\\d){0,2})?)?",
            Pattern.CASE_INSENSITIVE);

    /**
     * Parses the whole text.
     *
     * @throws DateTimeException if it is not a time, or names a day that does not exist
     */
    public static TimeText parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            throw new DateTimeException("not a time: " + text);
        }
        String fraction = Objects.requireNonNullElse(parts.group(7), "");
        return new TimeText(
                LocalDateTime.of(
                        number(parts, 1),
                        number(parts, 2),
                        number(parts, 3),
                        number(parts, 4),
                        number(parts, 5),
                        number(parts, 6),
                        Integer.parseInt(fraction + "0".repeat(9 - fraction.length()))),
                offset(parts.group(8)));
    }

    /** The instant, in the given zone unless the text had an offset. */
    public Instant toInstant(ZoneId zone) {
        return local.atZone(offset != null ? offset : zone).toInstant();
    }

    private static int number(Matcher parts, int group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static @Nullable ZoneOffset offset(@Nullable String text) {
        if (text == null) {
            return null;
        }
        return Character.isLetter(text.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(text);
    }
}
