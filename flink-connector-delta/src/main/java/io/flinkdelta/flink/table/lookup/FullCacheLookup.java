package io.flinkdelta.flink.table.lookup;

import io.flinkdelta.delta.scan.LookupScan;
import io.flinkdelta.flink.table.options.LookupCacheOptions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.InputFormatProvider;
import org.apache.flink.table.connector.source.lookup.FullCachingLookupProvider;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/** Builds a lookup on Flink's full cache. */
@Internal
public final class FullCacheLookup {
    private FullCacheLookup() {}

    /**
     * {@code keys} has the paths of the join's keys in the produced row. The last parameter says whether Flink may have
     * turned a filter such as {@code x = 0E0} into a key.
     */
    public static FullCachingLookupProvider of(
            LookupScan scan, LookupCacheOptions options, RowType type, int[][] keys, boolean mayLookUpConstantZero) {
        for (int[] key : keys) {
            LogicalType keyType = type.getTypeAt(key[0]);
            // The cache compares keys as Java objects, and Flink has several classes for each of these.
            if (!keyType.getChildren().isEmpty() || keyType.is(LogicalTypeRoot.VARIANT)) {
                throw new ValidationException(
                        "A lookup in the Delta table at %s cannot have a key of type %s. Join on its fields: 'fields.<column>.source' makes a column of one."
                                .formatted(scan.planned().table(), keyType.asSummaryString()));
            }
        }
        List<Integer> zeroKeys = Stream.of(keys)
                .map(key -> key[0])
                .filter(key -> mayLookUpConstantZero && type.getTypeAt(key).is(LogicalTypeFamily.APPROXIMATE_NUMERIC))
                .toList();
        VersionReloadTrigger trigger = new VersionReloadTrigger(
                scan, new CacheLoader(type, options.maxSize(), zeroKeys), options.schedule(), options.retries());
        return FullCachingLookupProvider.of(InputFormatProvider.of(trigger.input()), trigger);
    }
}
