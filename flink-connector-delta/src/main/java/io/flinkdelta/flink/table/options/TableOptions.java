package io.flinkdelta.flink.table.options;

import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.scan.ScanBuilder;
import io.flinkdelta.delta.scan.ScanOptions;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.io.UncheckedIOException;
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
        TableResolver resolver,
        ScanOptions scan,
        @Nullable Integer rowsPerSecond,
        @Nullable Integer parallelism,
        LookupCacheOptions lookup) {
    /**
     * Parses the options without reading the table.
     *
     * @param columns the DDL's physical columns, which {@code fields.<column>.source} may name
     * @param sessionZone the zone of times that have no offset
     */
    public static TableOptions parse(Map<String, String> typed, List<String> columns, ZoneId sessionZone) {
        OptionReader options = new OptionReader(typed);
        options.checkKeys(
                "The Delta source",
                DeltaOptions.ALL,
                key -> FieldSourceOptions.KEY.matcher(key).matches() || DeltaOptions.isIgnored(key));
        if (!options.isSet(DeltaOptions.PATH) && !UnityOptions.namesTable(options)) {
            throw new ValidationException(
                    "The option 'path' is missing. Set it to the root of the Delta table, or name a table of Unity Catalog with 'uri' and 'unity.table'.");
        }
        ScanOptions scan = new ScanOptions(
                VersionOptionsParser.parse(options, sessionZone),
                options.duration(DeltaOptions.POLL_INTERVAL).orElseThrow(),
                OnChangeOption.parse(options),
                options.bytes(DeltaOptions.SPLIT_SIZE).orElseThrow(),
                writerZone(options, sessionZone),
                options.choice(DeltaOptions.ON_MISMATCH) == DeltaOptions.OnMismatch.FAIL,
                options.flag(DeltaOptions.LOSSLESS).orElseThrow() ? VariantRules.LOSSLESS_VIEW : VariantRules.VIEW,
                skipping(options),
                FieldSourceOptions.parse(options, columns));
        TableResolver resolver = resolver(options);
        boolean usesChecksums = options.flag(DeltaOptions.CHECKSUMS).orElseThrow();
        return new TableOptions(
                () -> resolver.resolve().withChecksums(usesChecksums),
                scan,
                options.atLeast(1, DeltaOptions.RATE_LIMIT).orElse(null),
                options.atLeast(1, FactoryUtil.SOURCE_PARALLELISM).orElse(null),
                LookupCacheOptions.parse(options));
    }

    public ScanBuilder newScan() {
        return new ScanBuilder(table(), scan);
    }

    /** Asks the catalog service, if the options name one. */
    public DeltaTable table() {
        try {
            return resolver.resolve();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private static TableResolver resolver(OptionReader options) {
        StorageOptions storage = StorageOptions.parse(options);
        if (UnityOptions.namesTable(options)) {
            return UnityOptions.resolver(options, storage);
        }
        DeltaTable table = DeltaTable.atPath(storage.locate(options, DeltaOptions.PATH), storage.io());
        return () -> table;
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
