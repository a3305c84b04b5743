package io.flinkdelta.flink.table.lookup;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.delta.scan.LookupScan;
import io.flinkdelta.flink.table.options.LookupCacheOptions;
import java.util.Collection;
import java.util.UUID;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Looks rows up in a {@link LookupCache}. Each task has its own copy. */
@Internal
public final class DeltaLookupFunction extends LookupFunction {
    private static final long serialVersionUID = 1L;

    /** No other job has this id, so none gets this job's cache, class loader or version. */
    private final String joinId = UUID.randomUUID().toString();

    private final LookupScan scan;
    private final LookupKey key;
    private final LookupCacheOptions options;
    private transient @Nullable LookupCache cache;

    /**
     * {@code keys} has the paths of the join's keys in the produced row. The last parameter says whether Flink may have
     * turned a filter such as {@code x = 0E0} into a key.
     */
    public DeltaLookupFunction(
            LookupScan scan, LookupCacheOptions options, RowType type, int[][] keys, boolean mayLookUpConstantZero) {
        this.scan = scan;
        this.options = options;
        key = new LookupKey(scan.planned().table(), type, keys, mayLookUpConstantZero);
    }

    @Override
    public void open(FunctionContext context) throws Exception {
        cache = LookupCache.acquire(joinId, scan, key, options);
        cache.register(context.getMetricGroup());
        cache.awaitFirstLoad();
    }

    @Override
    public Collection<RowData> lookup(RowData probe) {
        return requireNonNull(cache).find((GenericRowData) probe);
    }

    @Override
    public void close() throws Exception {
        LookupCache held = cache;
        cache = null;
        if (held != null) {
            held.release();
        }
    }
}
