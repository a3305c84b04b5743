package io.flinkdelta.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.apache.flink.util.TimeUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes each call of a file system: again if its failure may pass, and for a limited time. Whatever goes wrong comes out as an
 * {@link IOException} without credentials, so callers can tell a failure of the storage from a fault of the bytes.
 *
 * <p>A thread that waits on a socket cannot be interrupted. So a remote call is made on another, and may go on after it
 * has been given up. It must write to nothing of the caller's, and a result that can be closed then is.
 */
@Internal
public final class Requests {
    private static final Logger LOG = LoggerFactory.getLogger(Requests.class);

    /** A failure that took this long has been through the file system's own retries. */
    private static final Duration RETRY_WINDOW = Duration.ofSeconds(30);

    private Requests() {}

    static <T> T make(Location file, Patience patience, Prefetcher.Request<T> request) throws IOException {
        long start = System.nanoTime();
        for (int attempt = 0; ; attempt++) {
            try {
                return file.isLocal() ? request.make() : makeAside(file, patience.timeout(), request);
            } catch (IOException | RuntimeException e) {
                IOException failure = file.withoutSecrets(e);
                if (!mayPass(e)
                        || attempt == patience.retries()
                        || System.nanoTime() - start > RETRY_WINDOW.toNanos()) {
                    throw failure;
                }
                LOG.warn("Asking again for {}, after {}", file, failure.toString());
                pause(patience.pauseAfter(attempt));
            }
        }
    }

    private static <T> T makeAside(Location file, Duration timeout, Prefetcher.Request<T> request) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw Pending.interruption();
        }
        ClassLoader callers = Thread.currentThread().getContextClassLoader();
        Pending<T> pending = Prefetcher.AT_ONCE.start(() -> {
            try (TemporaryClassLoaderContext ignored = TemporaryClassLoaderContext.of(callers)) {
                return request.make();
            }
        });
        try {
            return pending.awaitOrGiveUp(timeout);
        } catch (TimeoutException e) {
            throw new IOException(
                    "The storage has not answered for %s in %s"
                            .formatted(file, TimeUtils.formatWithHighestUnit(timeout)),
                    e);
        }
    }

    private static boolean mayPass(Exception failure) {
        return !Thread.currentThread().isInterrupted()
                && !(failure instanceof FileNotFoundException
                        || failure instanceof WrongSizeException
                        || failure instanceof AccessDeniedException
                        || failure instanceof ClosedChannelException
                        || failure instanceof UnsupportedFileSystemSchemeException);
    }

    /** Sleeps, unless the job is cancelled. */
    public static void pause(Duration time) throws InterruptedIOException {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Pending.interruption();
        }
    }
}
