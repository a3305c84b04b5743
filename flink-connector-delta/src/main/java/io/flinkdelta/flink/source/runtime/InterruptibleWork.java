package io.flinkdelta.flink.source.runtime;

import java.io.IOException;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/** Work on one of Flink's threads, which Flink does not interrupt when it ends the job. It may be waiting for the storage. */
@Internal
public final class InterruptibleWork {
    private @Nullable Thread worker;
    private boolean isStopped;

    /** Returns nothing once it has been stopped, whatever became of the work. */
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
            // Flink would take it for a failure.
            Thread.interrupted();
        }
    }

    private synchronized boolean isStopped() {
        return isStopped;
    }

    /** Any thread may call it. */
    public synchronized void stop() {
        isStopped = true;
        if (worker != null) {
            worker.interrupt();
        }
    }
}
