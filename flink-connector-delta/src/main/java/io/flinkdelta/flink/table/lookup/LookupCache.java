package io.flinkdelta.flink.table.lookup;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.delta.scan.LookupScan;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.flink.source.runtime.JobFailures;
import io.flinkdelta.flink.table.options.LookupCacheOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.table.connector.source.lookup.cache.trigger.CacheReloadTrigger;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cache of one lookup join, which all its tasks in a TaskManager share. It is loaded before the first probe, and
 * then refreshed on its schedule's thread. It is thread-safe.
 */
final class LookupCache {
    private static final Logger LOG = LoggerFactory.getLogger(LookupCache.class);

    /** The caches by the id of their join. Its lock also guards {@link #users}. */
    private static final Map<String, LookupCache> OPEN = new HashMap<>();

    private final String joinId;
    private final LookupScan scan;
    private final LookupCacheOptions options;
    private final CachedRows rows;
    private final CacheLoader loader;
    private final Counter loads = new ThreadSafeSimpleCounter();
    private final Counter failedLoads = new ThreadSafeSimpleCounter();
    private final Counter probes = new ThreadSafeSimpleCounter();

    /** Held for each load, and for freeing the rows. */
    private final Lock loading = new ReentrantLock();

    private int users;
    private volatile boolean isClosed;
    private volatile @Nullable RuntimeException failure;
    private volatile long latestLoadMillis = -1;
    private volatile long cachedRows;
    private volatile long cachedBytes;

    private LookupCache(String joinId, LookupScan scan, LookupKey key, LookupCacheOptions options) {
        this.joinId = joinId;
        this.scan = scan;
        this.options = options;
        rows = new CachedRows(key, SegmentWriter.MAX_SEGMENT_BYTES);
        loader = new CacheLoader(scan, key, options.maxSize(), rows);
    }

    /**
     * Returns the join's cache, which must be {@linkplain #release released}. A failed cache is replaced, even while
     * tasks without input still hold it.
     */
    static LookupCache acquire(String joinId, LookupScan scan, LookupKey key, LookupCacheOptions options) {
        synchronized (OPEN) {
            LookupCache cache = OPEN.compute(
                    joinId,
                    (id, open) ->
                            open != null && open.failure == null ? open : new LookupCache(id, scan, key, options));
            cache.users++;
            return cache;
        }
    }

    /** The names are those of Flink's own caches. */
    void register(MetricGroup task) {
        MetricGroup cache = task.addGroup("cache");
        cache.counter("hitCount", probes);
        cache.counter("loadCount", loads);
        cache.counter("numLoadFailures", failedLoads);
        cache.gauge("latestLoadTime", () -> latestLoadMillis);
        cache.gauge("numCachedRecords", () -> cachedRows);
        cache.gauge("numCachedBytes", () -> cachedBytes);
    }

    /**
     * The first task loads the cache, and the others wait for it. The schedule's thread inherits that task's class
     * loader.
     */
    void awaitFirstLoad() throws Exception {
        loading.lockInterruptibly();
        try {
            if (loads.getCount() == 0 && failure == null) {
                load();
                if (scan.followsTable() && failure == null) {
                    options.schedule().open(new Schedule());
                }
            }
        } finally {
            loading.unlock();
        }
        RuntimeException failed = failure;
        if (failed != null) {
            throw failed;
        }
    }

    List<RowData> find(GenericRowData probe) {
        probes.inc();
        List<RowData> found = rows.find(probe);
        if (found == null) {
            throw requireNonNull(failure);
        }
        return found;
    }

    private void load() {
        long start = System.nanoTime();
        try {
            if (loadWithRetries()) {
                cachedRows =
                        rows.segments().stream().mapToLong(RowSegment::liveRows).sum();
                cachedBytes = rows.segments().stream()
                        .mapToLong(RowSegment::storedBytes)
                        .sum();
                latestLoadMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
                loads.inc();
            }
        } catch (RuntimeException | Error e) {
            if (!isClosed) {
                // The job learns of the failure only at its next probe, so it is logged now.
                LOG.error("Cannot load the lookup cache", e);
            }
            failedLoads.inc();
            failure = e instanceof RuntimeException unchecked ? unchecked : new FlinkRuntimeException(e);
            rows.close();
        }
    }

    private boolean loadWithRetries() {
        DeltaTable table = scan.planned().table();
        try {
            return options.retries()
                    .call(
                            table.root(),
                            failed -> !ServiceException.is(ServiceException.Kind.FINAL, failed),
                            loader::loadNewest);
        } catch (DeltaReadException e) {
            throw JobFailures.toJobFailure(e);
        } catch (IOException e) {
            throw JobFailures.toJobFailure(new UncheckedIOException(
                    "Loading the Delta table at %s for a lookup failed, with 'lookup.max-retries' = '%d'. Check the storage, or raise that option."
                            .formatted(table, options.retries().maxRetries()),
                    e));
        }
    }

    /** The last task frees the rows. */
    void release() throws Exception {
        synchronized (OPEN) {
            if (--users > 0) {
                return;
            }
            OPEN.remove(joinId, this);
        }
        isClosed = true;
        // This interrupts a load, so the lock is soon free.
        options.schedule().close();
        loading.lock();
        try {
            rows.close();
        } finally {
            loading.unlock();
        }
    }

    /** What Flink's periodic or timed trigger calls. */
    private final class Schedule implements CacheReloadTrigger.Context {
        @Override
        public long currentProcessingTime() {
            return System.currentTimeMillis();
        }

        @Override
        public long currentWatermark() {
            return Long.MIN_VALUE;
        }

        @Override
        public CompletableFuture<Void> triggerReload() {
            loading.lock();
            try {
                if (!isClosed && failure == null) {
                    load();
                }
            } finally {
                loading.unlock();
            }
            return CompletableFuture.completedFuture(null);
        }
    }
}
