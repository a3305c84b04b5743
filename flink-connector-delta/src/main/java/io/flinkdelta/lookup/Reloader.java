package io.flinkdelta.lookup;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.source.Failures;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.storage.DeltaTable;
import io.flinkdelta.storage.RetryPolicy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.connector.source.lookup.cache.trigger.CacheReloadTrigger;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the cache loaded before the first probe, and again whenever the schedule finds a new version. A check and a load
 * never overlap, though they are on different threads.
 */
@Internal
public final class Reloader implements CacheReloadTrigger {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

    private final CacheIdentity identity = CacheIdentity.unique();
    private final CacheInput input = new CacheInput();
    private final Versions versions;
    private final VersionReader reader;
    private final CacheReloadTrigger schedule;
    private final RetryPolicy retries;

    private transient volatile @Nullable HeapShare share;
    private transient volatile long loadedSize;
    private transient volatile @Nullable BoundVersion loaded;
    private transient volatile @Nullable ScanSpec found;
    private transient volatile @Nullable RuntimeException failure;

    public Reloader(Versions versions, VersionReader reader, CacheReloadTrigger schedule, RetryPolicy retries) {
        this.versions = versions;
        this.reader = reader;
        this.schedule = schedule;
        this.retries = retries;
    }

    public CacheInput input() {
        return input;
    }

    @Override
    public void open(Context cache) throws Exception {
        share = new HeapShare();
        input.loadWith(this::load);
        // Flink's own wait ends a moment before it knows of a failure, and probes would then find the cache empty.
        reloadIfChanged(cache);
        RuntimeException failed = failure;
        if (failed != null) {
            throw failed;
        } else if (versions.follows()) {
            schedule.open(new Schedule(cache));
        }
    }

    private void reloadIfChanged(Context cache) throws InterruptedException, ExecutionException {
        BoundVersion seen = loaded;
        try {
            ScanSpec newest = retry(() ->
                    versions.after(seen != null ? seen : versions.planned().snapshot()));
            if (newest.snapshot().equals(seen)) {
                return;
            }
            found = newest;
        } catch (RuntimeException e) {
            // Only a load that fails can fail the job.
            failure = e;
        }
        cache.triggerReload().get();
        // Flink has let go of the version before.
        requireNonNull(share).shrinkTo(loadedSize);
    }

    private Queue<RowData> load() {
        try {
            RuntimeException failed = failure;
            if (failed != null) {
                throw failed;
            }
            ScanSpec spec = requireNonNull(found);
            VersionReader.Loaded read = retry(() -> reader.read(spec, requireNonNull(share)));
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
            // The job hears of it only at its next probe.
            LOG.error("Cannot load the lookup cache", e);
            failure = e instanceof RuntimeException unchecked ? unchecked : new FlinkRuntimeException(e);
            identity.retire();
            // It loads no second version now, so the cache that replaces it can have its share.
            releaseHeap();
            throw e;
        }
    }

    private <T> T retry(SupplierWithException<T, IOException> request) {
        DeltaTable table = versions.planned().table();
        try {
            return retries.call(table.root(), storageFailure -> true, request);
        } catch (DeltaReadException e) {
            throw Failures.toJobFailure(e);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Loading the Delta table at %s for a lookup failed, with 'lookup.max-retries' = '%d'. Check the storage, or raise that option."
                            .formatted(table, retries.maxRetries()),
                    e);
        }
    }

    @Override
    public void close() throws Exception {
        releaseHeap();
        schedule.close();
    }

    private void releaseHeap() {
        HeapShare held = share;
        if (held != null) {
            held.close();
        }
    }

    /** What Flink's schedule takes for the cache. */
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
