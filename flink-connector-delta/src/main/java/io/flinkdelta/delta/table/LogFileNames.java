package io.flinkdelta.delta.table;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** The names of the files in {@code _delta_log}. */
@Internal
public final class LogFileNames {
    public static final String FOLDER = "_delta_log";
    public static final String LAST_CHECKPOINT = "_last_checkpoint";
    public static final String SIDECARS = "_sidecars";
    public static final String STAGED_COMMITS = "_staged_commits";

    /** The leading zeros keep the number inside a long. */
    private static final String VERSION = "(00\\d{18})";

    public static final Pattern COMMIT = Pattern.compile(VERSION + "\\.json");
    public static final Pattern COMPACTION = Pattern.compile(VERSION + "\\." + VERSION + "\\.compacted\\.json");
    public static final Pattern CHECKPOINT_PART =
            Pattern.compile(VERSION + "\\.checkpoint\\.0(\\d{9})\\.0(\\d{9})\\.parquet");

    /** A classic checkpoint, or one that is named by a UUID. */
    public static final Pattern WHOLE_CHECKPOINT =
            Pattern.compile(VERSION + "\\.checkpoint\\.(?:parquet|[\\p{XDigit}-]{32,36}\\.(?:json|parquet))");

    private static final Pattern LAST_VERSION = Pattern.compile("(?:00\\d{18}\\.)?" + VERSION + "\\..*");

    private LogFileNames() {}

    /** Returns the last version that a file covers, or -1 if its name has none. */
    static long lastVersion(String name) {
        Matcher versions = LAST_VERSION.matcher(name);
        return versions.matches() ? Long.parseLong(versions.group(1)) : -1;
    }

    /**
     * Returns the common prefix of a version's file names. It sorts before those names, and after the names of all
     * earlier versions.
     */
    public static String prefix(long version) {
        return padded(version, 20);
    }

    public static String commit(long version) {
        return padded(version, 20) + ".json";
    }

    public static String checksum(long version) {
        return padded(version, 20) + ".crc";
    }

    public static String compaction(long first, long last) {
        return padded(first, 20) + "." + padded(last, 20) + ".compacted.json";
    }

    public static String checkpoint(long version) {
        return padded(version, 20) + ".checkpoint.parquet";
    }

    public static String checkpointPart(long version, int part, int parts) {
        return "%s.checkpoint.%s.%s.parquet".formatted(padded(version, 20), padded(part, 10), padded(parts, 10));
    }

    /** Pads by hand, because the digits of {@code %020d} depend on the locale. */
    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(width - digits.length()) + digits;
    }
}
