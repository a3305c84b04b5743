package io.flinkdelta.common.io;

import io.flinkdelta.common.io.ServiceException.Kind;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.TimeUtils;
import org.apache.flink.util.function.SupplierWithException;

/**
 * Runs requests with retries and a timeout. Every failure becomes an {@link IOException} without credentials, so that
 * callers can tell a storage failure from a damaged file.
 *
 * <p>A thread that waits on a socket cannot be interrupted. A remote call therefore runs on its own thread, and may
 * still be running after its timeout. It must not write to anything that the caller owns.
 *
 * @param permanent the failures that a retry cannot mend
 */
@Internal
public record RequestRunner(RetryPolicy retries, Duration timeout, Set<Class<? extends IOException>> permanent)
        implements Serializable {
    public RequestRunner(RetryPolicy retries, Duration timeout) {
        this(
                retries,
                timeout,
                Set.of(FileNotFoundException.class, WrongSizeException.class, ClosedChannelException.class));
    }

    public RequestRunner withTimeout(Duration other) {
        return new RequestRunner(retries, other, permanent);
    }

    /** Returns a runner that does not retry this kind of failure either. */
    public RequestRunner withPermanent(Class<? extends IOException> failure) {
        Set<Class<? extends IOException>> more = new HashSet<>(permanent);
        more.add(failure);
        return new RequestRunner(retries, timeout, Set.copyOf(more));
    }

    public <T> T run(Location target, SupplierWithException<T, IOException> request) throws IOException {
        return retries.call(target, this::isTransient, () -> {
            try {
                return target.isLocal() ? request.get() : IoFuture.runWithTimeout(timeout, request);
            } catch (TimeoutException e) {
                throw new IOException(
                        "The storage has not answered for %s in %s"
                                .formatted(target, TimeUtils.formatWithHighestUnit(timeout)),
                        e);
            } catch (RuntimeException e) {
                // The SDKs of object stores report failed requests as unchecked exceptions.
                throw new IOException(e);
            }
        });
    }

    private boolean isTransient(IOException failure) {
        return failure instanceof ServiceException answer
                ? answer.kind() == Kind.UNAVAILABLE
                : permanent.stream().noneMatch(type -> type.isInstance(failure));
    }
}
