package io.flinkdelta.flink.table.lookup;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.io.RetryPolicy;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.delta.scan.LookupScan;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.flink.internals.LookupCacheIdentity;
import io.flinkdelta.flink.internals.LookupCacheInput;
import io.flinkdelta.flink.source.runtime.JobFailures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.table.connector.source.lookup.cache.trigger.CacheReloadTrigger;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads the lookup cache before the first lookup, and reloads it whenever a scheduled check finds a new version. A
 * check and a load run on different threads, but never overlap.
 */
final class VersionReloadTrigger implements CacheReloadTrigger {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(VersionReloadTrigger.class);

    private final LookupCacheIdentity identity = LookupCacheIdentity.unique();
    private final LookupCacheInput input = new LookupCacheInput();
    private final LookupScan scan;
    private final CacheLoader reader;
    private final CacheReloadTrigger schedule;
    private final RetryPolicy retries;

    private transient volatile @Nullable CacheMemoryBudget budget;
    private transient volatile long loadedSize;
    private transient volatile @Nullable VersionBinding loaded;
    private transient volatile @Nullable ScanSpec found;
    private transient volatile @Nullable RuntimeException failure;

    VersionReloadTrigger(LookupScan scan, CacheLoader reader, CacheReloadTrigger schedule, RetryPolicy retries) {
        this.scan = scan;
        this.reader = reader;
        this.schedule = schedule;
        this.retries = retries;
    }

    LookupCacheInput input() {
        return input;
    }

    @Override
    public void open(Context cache) throws Exception {
        budget = new CacheMemoryBudget();
        input.loadWith(this::load);
        // The first load is awaited here. Flink's own wait ends just before it learns of a failure, so lookups would
        // see an empty cache.
        reloadIfChanged(cache);
        RuntimeException failed = failure;
        if (failed != null) {
            throw failed;
        } else if (scan.followsTable()) {
            schedule.open(new Schedule(cache));
        }
    }

    private void reloadIfChanged(Context cache) throws InterruptedException, ExecutionException {
        VersionBinding seen = loaded;
        try {
            ScanSpec newest = retry(
                    () -> scan.refresh(seen != null ? seen : scan.planned().snapshot()));
            if (newest.snapshot().equals(seen)) {
                return;
            }
            found = newest;
        } catch (RuntimeException e) {
            // The failure is thrown by the next load, because only a failed load can fail the job.
            failure = e;
        }
        cache.triggerReload().get();
        // Flink has now released the previous version.
        requireNonNull(budget).shrinkTo(loadedSize);
    }

    private Queue<RowData> load() {
        try {
            RuntimeException failed = failure;
            if (failed != null) {
                throw failed;
            }
            ScanSpec spec = requireNonNull(found);
            CacheLoader.Loaded read = retry(() -> reader.read(spec, requireNonNull(budget)));
            Queue<RowData> rows = read.rows();
            loadedSize = read.size();
            LOG.info(
                    "Read {} rows of version {} of the Delta table at {} for a lookup",
                    rows.size(),
                    spec.snapshot().version(),
                    spec.table());
            loaded = spec.snapshot();
            return rows;
        } catch (RuntimeException | Error e) {
            // The job learns of the failure only at its next lookup, so it is logged now.
            LOG.error("Cannot load the lookup cache", e);
            failure = e instanceof RuntimeException unchecked ? unchecked : new FlinkRuntimeException(e);
            identity.markFailed();
            // This cache will load no further version, so its replacement can have its reservation.
            releaseHeap();
            throw e;
        }
    }

    private <T> T retry(SupplierWithException<T, IOException> request) {
        DeltaTable table = scan.planned().table();
        try {
            return retries.call(
                    table.root(), failed -> !ServiceException.is(ServiceException.Kind.FINAL, failed), request);
        } catch (DeltaReadException e) {
            throw JobFailures.toJobFailure(e);
        } catch (IOException e) {
            throw JobFailures.toJobFailure(new UncheckedIOException(
                    "Loading the Delta table at %s for a lookup failed, with 'lookup.max-retries' = '%d'. Check the storage, or raise that option."
                            .formatted(table, retries.maxRetries()),
                    e));
        }
    }

    @Override
    public void close() throws Exception {
        releaseHeap();
        schedule.close();
    }

    private void releaseHeap() {
        CacheMemoryBudget held = budget;
        if (held != null) {
            held.close();
        }
    }

    /**
     * The context that Flink's periodic or timed trigger sees. It turns each scheduled reload into a check for a new
     * version.
     */
    private final class Schedule implements Context {
        private final Context cache;

        Schedule(Context cache) {
            this.cache = cache;
        }

        @Override
        public long currentProcessingTime() {
            return cache.currentProcessingTime();
        }

        @Override
        public long currentWatermark() {
            return cache.currentWatermark();
        }

        @Override
        public CompletableFuture<Void> triggerReload() {
            try {
                if (failure == null) {
                    reloadIfChanged(cache);
                }
                return CompletableFuture.completedFuture(null);
            } catch (InterruptedException | ExecutionException e) {
                return CompletableFuture.failedFuture(e);
            }
        }
    }
}
