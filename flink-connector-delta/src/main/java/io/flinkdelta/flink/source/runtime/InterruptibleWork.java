package io.flinkdelta.flink.source.runtime;

import java.io.IOException;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/**
 * Makes work on Flink's fetching or worker thread interruptible. Flink does not interrupt those threads when a job
 * ends, and they may be waiting for the storage.
 */
@Internal
public final class InterruptibleWork {
    private @Nullable Thread worker;
    private boolean isStopped;

    /**
     * Runs the work. After {@link #stop}, it returns an empty result instead of starting the work or throwing its
     * failure.
     */
    public <T> Optional<T> run(SupplierWithException<T, IOException> work) throws IOException {
        if (!enter()) {
            return Optional.empty();
        }
        try {
            return Optional.of(work.get());
        } catch (IOException | RuntimeException e) {
            if (isStopped()) {
                return Optional.empty();
            }
            throw e;
        } finally {
            leave();
        }
    }

    private synchronized boolean enter() {
        worker = isStopped ? null : Thread.currentThread();
        return !isStopped;
    }

    private synchronized void leave() {
        worker = null;
        if (isStopped) {
            // The flag is cleared, because Flink would report the interrupt as a failure.
            Thread.interrupted();
        }
    }

    private synchronized boolean isStopped() {
        return isStopped;
    }

    /** Interrupts the running work, and prevents any more. Any thread may call it. */
    public synchronized void stop() {
        isStopped = true;
        if (worker != null) {
            worker.interrupt();
        }
    }
}
