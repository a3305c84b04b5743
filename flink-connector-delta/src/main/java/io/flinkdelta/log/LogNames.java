package io.flinkdelta.log;

import java.util.regex.Pattern;

/** The names of the files in {@code _delta_log}. */
final class LogNames {
    static final String LAST_CHECKPOINT = "_last_checkpoint";
    static final String SIDECARS = "_sidecars";

    /** The leading zeros keep the number inside a long. */
    private static final String VERSION = "(00\\d{18})";

    static final Pattern COMMIT = Pattern.compile(VERSION + "\\.json");
    static final Pattern COMPACTION = Pattern.compile(VERSION + "\\." + VERSION + "\\.compacted\\.json");
    static final Pattern CHECKPOINT_PART = Pattern.compile(VERSION + "\\.checkpoint\\.0(\\d{9})\\.0(\\d{9})\\.parquet");

    /** A classic checkpoint, or one that is named by a UUID. */
    static final Pattern WHOLE_CHECKPOINT =
            Pattern.compile(VERSION + "\\.checkpoint\\.(?:parquet|[\\p{XDigit}-]{32,36}\\.(?:json|parquet))");

    private LogNames() {}

    /** What the names of a version's files begin with. It sorts before them, and after those of every earlier version. */
    static String prefix(long version) {
        return padded(version, 20);
    }

    static String commit(long version) {
        return padded(version, 20) + ".json";
    }

    static String checksum(long version) {
        return padded(version, 20) + ".crc";
    }

    static String compaction(long first, long last) {
        return padded(first, 20) + "." + padded(last, 20) + ".compacted.json";
    }

    static String checkpoint(long version) {
        return padded(version, 20) + ".checkpoint.parquet";
    }

    static String checkpointPart(long version, int part, int parts) {
        return "%s.checkpoint.%s.%s.parquet".formatted(padded(version, 20), padded(part, 10), padded(parts, 10));
    }

    /** Not {@code %020d}, whose digits depend on the locale. */
    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(width - digits.length()) + digits;
    }
}
