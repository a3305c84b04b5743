package io.flinkdelta.flink.filesystem;

import io.flinkdelta.common.io.IoFuture;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.RetryPolicy;
import io.flinkdelta.common.io.WrongSizeException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;
import org.apache.flink.util.TimeUtils;
import org.apache.flink.util.function.SupplierWithException;

/**
 * Runs calls of Flink's file systems with retries and a timeout. Every failure becomes an {@link IOException} without
 * credentials, so that callers can tell a storage failure from a damaged file.
 *
 * <p>A thread that waits on a socket cannot be interrupted. A remote call therefore runs on its own thread, and may
 * still be running after its timeout. It must not write to anything that the caller owns.
 */
record RequestRunner(RetryPolicy retries, Duration timeout) implements Serializable {
    <T> T run(Location file, SupplierWithException<T, IOException> request) throws IOException {
        return retries.call(file, RequestRunner::isTransient, () -> {
            try {
                return file.isLocal() ? request.get() : IoFuture.runWithTimeout(timeout, request);
            } catch (TimeoutException e) {
                throw new IOException(
                        "The storage has not answered for %s in %s"
                                .formatted(file, TimeUtils.formatWithHighestUnit(timeout)),
                        e);
            } catch (RuntimeException e) {
                // The SDKs of object stores report failed requests as unchecked exceptions.
                throw new IOException(e);
            }
        });
    }

    private static boolean isTransient(IOException failure) {
        return !(failure instanceof FileNotFoundException
                || failure instanceof WrongSizeException
                || failure instanceof AccessDeniedException
                || failure instanceof ClosedChannelException
                || failure instanceof UnsupportedFileSystemSchemeException);
    }
}
