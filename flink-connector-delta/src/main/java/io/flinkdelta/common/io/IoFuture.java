package io.flinkdelta.common.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/**
 * A storage request that runs once: on a background thread, or on the thread that wants its result if that comes first.
 */
@Internal
public final class IoFuture<T> extends FutureTask<T> {
    /** An interrupt closes the connection, so a discarded request gets a second to finish by itself. */
    private static final Executor AFTER_GRACE_PERIOD =
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run);

    /** The threads exist only while they have work. */
    static final Executor THREADS = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            2,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new ExecutorThreadFactory("delta-request"));

    /** A cancelled FutureTask drops its result, which would leak an open file. */
    private final AtomicReference<@Nullable AutoCloseable> closeableResult = new AtomicReference<>();

    private volatile boolean isDiscarded;

    IoFuture(SupplierWithException<T, IOException> request) {
        super(withCallersClassLoader(request));
    }

    /** A thread may have been started for another job. */
    private static <T> Callable<T> withCallersClassLoader(SupplierWithException<T, IOException> request) {
        ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
        return () -> {
            try (TemporaryClassLoaderContext ignored = TemporaryClassLoaderContext.of(classLoader)) {
                return request.get();
            }
        };
    }

    /**
     * Runs a request on its own thread. After a timeout or an interrupt of the caller, that thread is interrupted and
     * left behind.
     */
    public static <T> T runWithTimeout(Duration timeout, SupplierWithException<T, IOException> request)
            throws IOException, TimeoutException {
        if (Thread.currentThread().isInterrupted()) {
            throw interrupted();
        }
        IoFuture<T> future = new IoFuture<>(request);
        THREADS.execute(future);
        try {
            return future.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | InterruptedException e) {
            throw future.unwrap(e);
        } catch (TimeoutException e) {
            future.abort();
            throw e;
        }
    }

    /**
     * Returns the result, or throws what the request threw. The caller makes the request if no other thread has begun
     * it.
     */
    public T await() throws IOException {
        run();
        try {
            return get();
        } catch (ExecutionException | InterruptedException e) {
            throw unwrap(e);
        }
    }

    private IOException unwrap(Exception failure) throws IOException {
        if (failure instanceof ExecutionException) {
            ExceptionUtils.rethrowIOException(requireNonNull(failure.getCause()));
        }
        abort();
        Thread.currentThread().interrupt();
        return interrupted();
    }

    public static InterruptedIOException interrupted() {
        return new InterruptedIOException("Interrupted while waiting for the storage");
    }

    private void abort() {
        cancel(true);
        discard();
    }

    /**
     * Skips the request if it has not begun, and interrupts it if it stalls. An {@link AutoCloseable} result is closed,
     * now or when it arrives.
     */
    public void discard() {
        isDiscarded = true;
        closeResult();
        if (!isDone()) {
            AFTER_GRACE_PERIOD.execute(() -> cancel(true));
        }
    }

    @Override
    public void run() {
        if (!isDiscarded) {
            super.run();
        }
    }

    @Override
    protected void set(T result) {
        closeableResult.set(result instanceof AutoCloseable closeable ? closeable : null);
        super.set(result);
        if (isDiscarded) {
            closeResult();
        }
    }

    private void closeResult() {
        IOUtils.closeQuietly(closeableResult.getAndSet(null));
    }
}
