package io.flinkdelta.flink.table.options;

import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.RetryPolicy;
import io.flinkdelta.delta.scan.ScanBuilder;
import io.flinkdelta.delta.scan.ScanOptions;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.flink.filesystem.FlinkFileIO;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.factories.FactoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * A table's options, parsed and checked against each other.
 *
 * @param rowsPerSecond the limit for all readers together, or null for none
 * @param parallelism null to leave it to Flink
 */
@Internal
public record TableOptions(
        DeltaTable table,
        ScanOptions scan,
        @Nullable Integer rowsPerSecond,
        @Nullable Integer parallelism,
        LookupCacheOptions lookup) {
    /** Each delay between two attempts of a request is this many times the previous delay. */
    private static final int BACKOFF_FACTOR = 3;

    /**
     * Parses the options without reading the table.
     *
     * @param columns the DDL's physical columns, which {@code fields.<column>.source} may name
     * @param sessionZone the zone of times that have no offset
     */
    public static TableOptions parse(Map<String, String> typed, List<String> columns, ZoneId sessionZone) {
        OptionReader options = new OptionReader(typed);
        String path = options.check(DeltaOptions.PATH, "a URI or a local path", text -> !text.isEmpty())
                .orElseThrow(() -> new ValidationException(
                        "The option 'path' is missing. Set it to the root of the Delta table."));
        ScanOptions scan = new ScanOptions(
                VersionOptionsParser.parse(options, sessionZone),
                options.duration(DeltaOptions.POLL_INTERVAL).orElseThrow(),
                OnChangeOption.parse(options),
                options.bytes(DeltaOptions.SPLIT_SIZE).orElseThrow(),
                writerZone(options, sessionZone),
                options.choice(DeltaOptions.ON_MISMATCH) == DeltaOptions.OnMismatch.FAIL,
                skipping(options),
                FieldSourceOptions.parse(options, columns));
        DeltaTable table = DeltaTable.atPath(PathOption.locate(options.quote(DeltaOptions.PATH), path), fileIO(options))
                .withChecksums(options.flag(DeltaOptions.CHECKSUMS).orElseThrow());
        return new TableOptions(
                table,
                scan,
                options.atLeast(1, DeltaOptions.RATE_LIMIT).orElse(null),
                options.atLeast(1, FactoryUtil.SOURCE_PARALLELISM).orElse(null),
                LookupCacheOptions.parse(options));
    }

    public ScanBuilder newScan() {
        return new ScanBuilder(table, scan);
    }

    private static FileIO fileIO(OptionReader options) {
        Duration delay = options.duration(DeltaOptions.RETRY_DELAY).orElseThrow();
        Duration maxDuration = options.duration(DeltaOptions.MAX_RETRY_DURATION).orElseThrow();
        if (delay.compareTo(maxDuration) >= 0) {
            throw new ValidationException(
                    "The option %s leaves no time for a retry within %s. Shorten the delay, or allow more time."
                            .formatted(
                                    options.quote(DeltaOptions.RETRY_DELAY),
                                    options.quote(DeltaOptions.MAX_RETRY_DURATION)));
        }
        RetryPolicy retries = new RetryPolicy(
                options.atLeast(0, DeltaOptions.MAX_RETRIES).orElseThrow(), delay, BACKOFF_FACTOR, maxDuration);
        return new FlinkFileIO(
                retries, options.duration(DeltaOptions.REQUEST_TIMEOUT).orElseThrow());
    }

    /**
     * Some writers use UTC and others their session's zone. Only a UTC session can assume that the two are the same.
     */
    private static @Nullable ZoneId writerZone(OptionReader options, ZoneId sessionZone) {
        return options.parse(
                        DeltaOptions.PARTITION_ZONE, "a time zone, such as UTC or Europe/Paris", TimeZoneParser::parse)
                .orElse(sessionZone.normalized().equals(ZoneOffset.UTC) ? ZoneOffset.UTC : null);
    }

    private static SkippingMode skipping(OptionReader options) {
        boolean evaluatesConstants =
                options.flag(DeltaOptions.PARTITION_LIKE_SKIPPING).orElseThrow();
        if (!options.flag(DeltaOptions.SKIPPING).orElseThrow()) {
            return SkippingMode.OFF;
        }
        return evaluatesConstants ? SkippingMode.FULL : SkippingMode.BY_BOUNDS;
    }
}
