package io.flinkdelta.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;

/** A request that a {@link Prefetcher} may be making. It is made once, by whichever thread gets to it first. */
@Internal
public final class Pending<T> {
    /** An interrupt costs the connection, so a request that is no longer wanted may first end by itself. */
    private static final Executor AFTER_GRACE = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run);

    private final Prefetcher.Request<T> request;
    private final AtomicBoolean isTaken = new AtomicBoolean();
    private final CompletableFuture<T> result = new CompletableFuture<>();
    private final FutureTask<Void> background = new FutureTask<>(this::run, null);

    Pending(Prefetcher.Request<T> request) {
        this.request = request;
    }

    void startOn(Executor threads) {
        threads.execute(background);
    }

    private void run() {
        if (!isTaken.getAndSet(true)) {
            try {
                result.complete(request.make());
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
        }
    }

    public boolean isDone() {
        return result.isDone();
    }

    /** Throws what the request threw. */
    public T get() throws IOException {
        run();
        try {
            return result.get();
        } catch (ExecutionException | InterruptedException e) {
            throw rethrow(e);
        }
    }

    /** The same, but it leaves the request to the background, and interrupts that if the result is not waited for. */
    T awaitOrGiveUp(Duration timeout) throws IOException, TimeoutException {
        try {
            return result.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | InterruptedException e) {
            throw rethrow(e);
        } catch (TimeoutException e) {
            giveUp();
            throw e;
        }
    }

    private IOException rethrow(Exception failure) throws IOException {
        if (failure instanceof ExecutionException) {
            ExceptionUtils.rethrowIOException(requireNonNull(failure.getCause()));
        }
        giveUp();
        Thread.currentThread().interrupt();
        return interruption();
    }

    static InterruptedIOException interruption() {
        return new InterruptedIOException("Interrupted while waiting for the storage");
    }

    private void giveUp() {
        discard();
        background.cancel(true);
    }

    /** Spares the request if it has not begun, and ends it if it stalls. A result that can be closed is, now or when it comes. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void discard() {
        if (!isTaken.getAndSet(true)) {
            result.cancel(false);
        } else if (!result.isDone()) {
            AFTER_GRACE.execute(() -> background.cancel(true));
        }
        result.thenAccept(value -> IOUtils.closeQuietly(value instanceof AutoCloseable open ? open : null));
    }
}
