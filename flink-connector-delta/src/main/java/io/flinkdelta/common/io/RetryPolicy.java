package io.flinkdelta.common.io;

import static java.util.Objects.requireNonNull;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicyBuilder;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.function.Predicate;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats an operation after a storage failure, with exponential backoff. Each delay varies by a quarter, so that
 * readers which failed together do not retry together. A throttled request is repeated until the time is up, however many retries that takes.
 *
 * @param firstDelay the delay before the first retry. Each later delay is longer by the backoff factor, up to ten
 *     seconds
 * @param maxDuration the time after which no retry begins, or null for no limit
 */
@Internal
public record RetryPolicy(
        int maxRetries,
        Duration firstDelay,
        int backoffFactor,
        @Nullable Duration maxDuration) implements Serializable {
    private static final Logger LOG = LoggerFactory.getLogger(RetryPolicy.class);
    private static final Duration MAX_DELAY = Duration.ofSeconds(10);
    private static final double JITTER = 0.25;

    /** Failsafe takes its own backoff instead of a negative delay. */
    private static final Duration USUAL_DELAY = Duration.ofMillis(-1);

    /**
     * Runs the operation until it succeeds, or throws its last failure. An interrupt ends the retries.
     *
     * @param target what the operation reads. Its credentials are removed from the log and from the exception
     */
    public <T> T call(
            Location target, Predicate<IOException> isTransient, SupplierWithException<T, IOException> operation)
            throws IOException {
        dev.failsafe.RetryPolicy<T> failures = this.<T>backoff(
                        target, failure -> failure instanceof IOException io && isTransient.test(io))
                .withMaxRetries(maxRetries)
                .build();
        // A local file is never throttled, and it is read in many small requests.
        boolean waitsOutThrottling = maxDuration != null && !target.isLocal();
        try {
            return (waitsOutThrottling ? Failsafe.with(this.<T>throttling(target), failures) : Failsafe.with(failures))
                    .get(operation::get);
        } catch (FailsafeException e) {
            throw e.getCause() instanceof InterruptedException
                    ? IoFuture.interrupted()
                    : hideSecrets(target, requireNonNull(e.getCause()));
        }
    }

    private <T> dev.failsafe.RetryPolicy<T> throttling(Location target) {
        return this.<T>backoff(target, failure -> ServiceException.is(ServiceException.Kind.THROTTLED, failure))
                .withMaxRetries(-1)
                .withDelayFn(attempt ->
                        attempt.getLastException() instanceof ServiceException answer && answer.retryAfter() != null
                                ? answer.retryAfter()
                                : USUAL_DELAY)
                .build();
    }

    private <T> RetryPolicyBuilder<T> backoff(Location target, Predicate<Throwable> isHandled) {
        RetryPolicyBuilder<T> policy = dev.failsafe.RetryPolicy.<T>builder()
                .handleIf(failure ->
                        isHandled.test(failure) && !Thread.currentThread().isInterrupted())
                .withJitter(JITTER)
                .onRetry(retry -> LOG.warn(
                        "Asking again for {}, after {}",
                        target,
                        hideSecrets(target, retry.getLastException()).toString()));
        if (firstDelay.compareTo(MAX_DELAY) < 0) {
            policy.withBackoff(firstDelay, MAX_DELAY, backoffFactor);
        } else {
            policy.withDelay(firstDelay);
        }
        return maxDuration == null ? policy : policy.withMaxDuration(maxDuration);
    }

    private static IOException hideSecrets(Location target, Throwable failure) {
        return Location.withoutSecrets(target.uri(), failure);
    }
}
