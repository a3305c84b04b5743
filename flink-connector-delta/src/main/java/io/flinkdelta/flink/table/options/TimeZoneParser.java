package io.flinkdelta.flink.table.options;

import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Pattern;

/** Parses a time zone as Spark does, and in any letter case. */
final class TimeZoneParser {
    private static final Pattern ONE_DIGIT_HOUR = Pattern.compile("([+-])(\\d):");
    private static final Pattern ONE_DIGIT_MINUTE = Pattern.compile("([+-]\\d\\d):(\\d)$");

    private TimeZoneParser() {}

    /** Throws {@link java.time.DateTimeException} if the text names no zone. */
    static ZoneId parse(String text) {
        String name = ZoneId.getAvailableZoneIds().stream()
                .filter(text::equalsIgnoreCase)
                .findAny()
                .orElse(text.toUpperCase(Locale.ROOT));
        String padded = ONE_DIGIT_HOUR.matcher(name).replaceFirst("$10$2:");
        return ZoneId.of(ONE_DIGIT_MINUTE.matcher(padded).replaceFirst("$1:0$2"), ZoneId.SHORT_IDS);
    }
}
