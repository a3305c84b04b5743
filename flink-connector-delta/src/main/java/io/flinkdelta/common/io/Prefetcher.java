package io.flinkdelta.common.io;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/** Makes requests in the background, a few at a time. Its threads exist only while they have work. */
@Internal
public final class Prefetcher implements AutoCloseable {
    /** Has no threads. Each request runs when its result is awaited. */
    public static final Prefetcher NONE = new Prefetcher(null);

    private static final int READER_THREADS = 8;

    /** A long queue delays nobody, because a caller that awaits a queued request runs it itself. */
    private static final Prefetcher FOR_LOGS = create(16, Duration.ofSeconds(1), "delta-log-prefetch");

    private final @Nullable ThreadPoolExecutor threads;

    private Prefetcher(@Nullable ThreadPoolExecutor threads) {
        this.threads = threads;
    }

    /** Creates a prefetcher for one reader of data files, which must close it. */
    public static Prefetcher forDataFiles() {
        return create(READER_THREADS, Duration.ofSeconds(10), "delta-prefetch");
    }

    /** Returns the prefetcher that the logs of all remote tables share. It must not be closed. */
    public static Prefetcher forLog(Location table) {
        return table.isLocal() ? NONE : FOR_LOGS;
    }

    private static Prefetcher create(int count, Duration idleLife, String name) {
        ThreadPoolExecutor threads = new ThreadPoolExecutor(
                count,
                count,
                idleLife.toMillis(),
                TimeUnit.MILLISECONDS,
                new LinkedBlockingQueue<>(),
                new ExecutorThreadFactory(name));
        threads.allowCoreThreadTimeOut(true);
        return new Prefetcher(threads);
    }

    /** Returns how many requests can run at once. */
    public int concurrency() {
        return threads == null ? 1 : threads.getMaximumPoolSize();
    }

    /** Makes a request for each key in parallel, and returns the results in the order of the keys. */
    public <K, T> List<T> invokeAll(List<K> keys, Function<K, SupplierWithException<T, IOException>> request)
            throws IOException {
        Prefetcher runner = keys.size() > 1 ? this : NONE;
        List<IoFuture<T>> started =
                keys.stream().map(request).map(runner::submit).toList();
        List<T> results = new ArrayList<>();
        try {
            for (IoFuture<T> future : started) {
                results.add(future.await());
            }
        } finally {
            started.subList(results.size(), started.size()).forEach(IoFuture::discard);
        }
        return results;
    }

    public <T> IoFuture<T> submit(SupplierWithException<T, IOException> request) {
        IoFuture<T> future = new IoFuture<>(request);
        if (threads != null) {
            threads.execute(future);
        }
        return future;
    }

    @Override
    public void close() {
        if (threads != null) {
            threads.shutdownNow();
        }
    }
}
