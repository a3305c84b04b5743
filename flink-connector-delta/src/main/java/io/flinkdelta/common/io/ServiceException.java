package io.flinkdelta.common.io;

import java.io.IOException;
import java.time.Duration;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A catalog service or an object store has failed a request. The message is complete, and free of secrets. It has no
 * cause, because Flink's SQL client prints only the last cause.
 */
@Internal
public final class ServiceException extends IOException {
    private static final long serialVersionUID = 1L;

    private final Kind kind;
    private final @Nullable Duration retryAfter;

    /** What the failure says about trying again. */
    public enum Kind {
        /** The service is down or overloaded. The request is made again. */
        UNAVAILABLE,
        /** The service limits the rate of requests. The request is made again for as long as the policy has time. */
        THROTTLED,
        /** The service has refused the request. Other credentials, or a restart of the job, may help. */
        REFUSED,
        /** A catalog has dropped the table or denied it. A restart of the job would get the same answer. */
        FINAL;

        public static Kind ofHttpStatus(int status) {
            if (status == 429) {
                return THROTTLED;
            }
            return status == 408 || (status >= 500 && status != 501) ? UNAVAILABLE : REFUSED;
        }
    }

    public ServiceException(Kind kind, String message) {
        this(kind, message, null);
    }

    /** {@code retryAfter} is the pause that a throttling service has asked for. */
    public ServiceException(Kind kind, String message, @Nullable Duration retryAfter) {
        super(message);
        this.kind = kind;
        this.retryAfter = retryAfter;
    }

    public Kind kind() {
        return kind;
    }

    @Nullable Duration retryAfter() {
        return retryAfter;
    }

    /** Whether the failure, or one of its causes, is a service's failure of this kind. */
    public static boolean is(Kind kind, @Nullable Throwable failure) {
        return ExceptionUtils.findThrowable(failure, ServiceException.class)
                .filter(found -> found.kind == kind)
                .isPresent();
    }
}
