package io.flinkdelta.table;

import io.flinkdelta.model.TimeText;
import io.flinkdelta.model.VariantPath;
import io.flinkdelta.split.OnChange;
import io.flinkdelta.split.Skipping;
import io.flinkdelta.table.OptionValues.Syntax;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * A table's options, parsed and checked against each other.
 *
 * @param snapshot the version to read; null for the newest
 * @param start the commit to read from, in place of a snapshot
 * @param end the last commit to read
 * @param partitionZone the writer's zone; null if it is unknown
 * @param sources the paths that feed declared columns, by their names
 */
record ScanOptions(
        Setting<String> path,
        @Nullable Setting<Mode> mode,
        @Nullable Setting<Point> snapshot,
        @Nullable Setting<Point> start,
        @Nullable Setting<Point> end,
        Duration pollInterval,
        OnChange onChange,
        @Nullable Long rowsPerSecond,
        @Nullable Integer parallelism,
        long splitSize,
        boolean useChecksums,
        @Nullable ZoneId partitionZone,
        boolean failsOnMismatch,
        Skipping skipping,
        Map<String, VariantPath> sources,
        CacheOptions cache) {

    enum Mode {
        AUTO,
        BOUNDED,
        CONTINUOUS
    }

    private static final long DEFAULT_SPLIT_SIZE = 128L << 20;

    private static final Syntax<Mode> MODE = OptionValues.choice(Map.of(
            "auto", Mode.AUTO,
            "bounded", Mode.BOUNDED,
            "batch", Mode.BOUNDED,
            "continuous", Mode.CONTINUOUS,
            "streaming", Mode.CONTINUOUS));
    private static final Syntax<Boolean> FAILS = OptionValues.choice(Map.of("null", false, "fail", true));
    private static final Syntax<Point> VERSION = new Syntax<>(
            OptionValues.VERSION.expected(), OptionValues.VERSION.parser().andThen(Point.Version::new));
    private static final Syntax<Point> START = new Syntax<>(
            VERSION.expected() + ", or latest",
            text -> text.equalsIgnoreCase("latest")
                    ? new Point.Latest()
                    : VERSION.parser().apply(text));

    static ScanOptions parse(Map<String, String> typed, List<String> columns, ZoneId sessionZone) {
        OptionValues values = new OptionValues(typed);
        Syntax<Point> time = new Syntax<>(
                "a time in ISO 8601 or as yyyy-MM-dd[ HH:mm:ss[.fraction]]",
                text -> new Point.Time(TimeText.parse(text).toInstant(sessionZone)));
        Setting<String> path = values.find(Option.PATH, OptionValues.PATH);
        if (path == null) {
            throw new ValidationException("The option 'path' is missing. Set it to the root of the Delta table.");
        }
        Setting<Point> snapshot = either(values.find(Option.VERSION, VERSION), values.find(Option.TIMESTAMP, time));
        Setting<Point> start =
                either(values.find(Option.STARTING_VERSION, START), values.find(Option.STARTING_TIMESTAMP, time));
        Setting<Point> end =
                either(values.find(Option.ENDING_VERSION, VERSION), values.find(Option.ENDING_TIMESTAMP, time));
        Setting<Point> first = either(snapshot, start);
        if (first != null && end != null && first.value().isAfter(end.value())) {
            throw first.contradicts(end);
        }
        Setting<Long> rateLimit = values.find(Option.RATE_LIMIT, OptionValues.POSITIVE);
        Setting<Long> parallelism = values.find(Option.PARALLELISM, OptionValues.POSITIVE);
        return new ScanOptions(
                path,
                values.find(Option.MODE, MODE),
                snapshot,
                start,
                end,
                values.get(Option.POLL_INTERVAL, OptionValues.INTERVAL, Duration.ofSeconds(1)),
                OnChangeOption.parse(values),
                rateLimit == null ? null : rateLimit.value(),
                parallelism == null ? null : parallelism.value().intValue(),
                values.get(Option.SPLIT_SIZE, OptionValues.SIZE, DEFAULT_SPLIT_SIZE),
                values.get(Option.CHECKSUMS, OptionValues.SWITCH, true),
                partitionZone(values, sessionZone),
                values.get(Option.VARIANT_MISMATCH, FAILS, true),
                skipping(values),
                FieldSources.parse(typed, columns),
                CacheOptions.parse(values));
    }

    /** Some writers mean UTC and others their session's zone, and only in a UTC session do the two agree. */
    private static @Nullable ZoneId partitionZone(OptionValues values, ZoneId sessionZone) {
        Setting<ZoneId> named = values.find(Option.PARTITION_ZONE, OptionValues.ZONE);
        if (named != null) {
            return named.value();
        }
        return sessionZone.normalized().equals(ZoneOffset.UTC) ? ZoneOffset.UTC : null;
    }

    private static Skipping skipping(OptionValues values) {
        boolean isPartitionLike = values.get(Option.PARTITION_LIKE_SKIPPING, OptionValues.SWITCH, true);
        if (!values.get(Option.SKIPPING, OptionValues.SWITCH, true)) {
            return Skipping.OFF;
        }
        return isPartitionLike ? Skipping.FULL : Skipping.BY_BOUNDS;
    }

    /** Whether commits after the snapshot are asked for, when no end is named. */
    boolean followsLog(boolean isStreamingRuntime) {
        Mode chosen = mode == null ? Mode.AUTO : mode.value();
        return chosen == Mode.AUTO ? isStreamingRuntime && snapshot == null : chosen == Mode.CONTINUOUS;
    }

    private static <T> @Nullable Setting<T> either(@Nullable Setting<T> one, @Nullable Setting<T> other) {
        if (one != null && other != null) {
            throw one.contradicts(other);
        }
        return one != null ? one : other;
    }
}
