package io.flinkdelta.storage;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/** Makes requests in the background, a few at a time. Its threads exist only while they have work. */
@Internal
public final class Prefetcher implements AutoCloseable {
    /** Each request waits until its result is wanted. */
    public static final Prefetcher NONE = new Prefetcher(null);

    /** Each request gets a thread. It must not be closed. */
    static final Prefetcher AT_ONCE = new Prefetcher(new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            2,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new ExecutorThreadFactory("delta-request")));

    private static final int READER_THREADS = 8;

    /** Nobody waits in its queue, since a request that has not begun is made by whoever wants it. */
    private static final Prefetcher OF_LOGS = withThreads(16, Duration.ofSeconds(1), "delta-log-prefetch");

    private final @Nullable ThreadPoolExecutor threads;

    /** Something that takes requests to get. */
    public interface Request<T> {
        T make() throws IOException;
    }

    private Prefetcher(@Nullable ThreadPoolExecutor threads) {
        this.threads = threads;
    }

    /** For one reader of data files. */
    public static Prefetcher withThreads() {
        return withThreads(READER_THREADS, Duration.ofSeconds(10), "delta-prefetch");
    }

    /** The one that the logs of all remote tables share. It must not be closed. */
    public static Prefetcher ofLog(Location table) {
        return table.isLocal() ? NONE : OF_LOGS;
    }

    private static Prefetcher withThreads(int count, Duration idleLife, String name) {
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

    /** How many requests it makes in the time of one. */
    public int width() {
        return threads == null ? 1 : threads.getMaximumPoolSize();
    }

    /** Makes a request for each key, side by side, and returns the results in their order. */
    public <K, T> List<T> all(List<K> keys, Function<K, Request<T>> request) throws IOException {
        Prefetcher runner = keys.size() > 1 ? this : NONE;
        List<Pending<T>> started = keys.stream().map(request).map(runner::start).toList();
        List<T> results = new ArrayList<>();
        try {
            for (Pending<T> pending : started) {
                results.add(pending.get());
            }
        } finally {
            started.subList(results.size(), started.size()).forEach(Pending::discard);
        }
        return results;
    }

    public <T> Pending<T> start(Request<T> request) {
        Pending<T> pending = new Pending<>(request);
        if (threads != null) {
            pending.startOn(threads);
        }
        return pending;
    }

    @Override
    public void close() {
        if (threads != null) {
            threads.shutdownNow();
        }
    }
}
