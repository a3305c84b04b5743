package io.flinkdelta.common.io;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/**
 * Makes requests in the background, a limited number at a time. All readers of a JVM share the limit, so the number of
 * threads does not grow with the number of tasks. A long queue delays nobody, because a caller that awaits a queued
 * request runs it itself.
 */
@Internal
public final class Prefetcher {
    /** Each request runs when its result is awaited. */
    public static final Prefetcher NONE = new Prefetcher(0);

    public static final Prefetcher FOR_DATA_FILES = new Prefetcher(4 * FetchWindow.MAX_WIDTH);

    private static final Prefetcher FOR_LOGS = new Prefetcher(FetchWindow.MAX_WIDTH);

    private final int maxRunning;
    private final Deque<Runnable> queued = new ArrayDeque<>();
    private int running;

    private Prefetcher(int maxRunning) {
        this.maxRunning = maxRunning;
    }

    public static Prefetcher forLog(Location table) {
        return table.isLocal() ? NONE : FOR_LOGS;
    }

    /** Returns how many requests can run at once. */
    public int concurrency() {
        return Math.max(1, maxRunning);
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

    /** The caller must await or discard the result. */
    public <T> IoFuture<T> submit(SupplierWithException<T, IOException> request) {
        IoFuture<T> future = new IoFuture<>(request);
        if (maxRunning > 0 && enqueue(future)) {
            IoFuture.THREADS.execute(this::runQueued);
        }
        return future;
    }

    /** Returns whether another thread may start. */
    private synchronized boolean enqueue(Runnable request) {
        queued.add(request);
        boolean hasRoom = running < maxRunning;
        running += hasRoom ? 1 : 0;
        return hasRoom;
    }

    private synchronized @Nullable Runnable takeOrStop() {
        running -= queued.isEmpty() ? 1 : 0;
        return queued.poll();
    }

    private void runQueued() {
        for (Runnable request = takeOrStop(); request != null; request = takeOrStop()) {
            request.run();
            // The interrupt that ended a discarded request must not end the next one.
            Thread.interrupted();
        }
    }
}
