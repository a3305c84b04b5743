package io.flinkdelta.storage;

import java.io.Serializable;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.annotation.Internal;

/**
 * How long the storage is waited for.
 *
 * @param retries how often a request that has failed is made again
 * @param firstPause before the first of those. Each later one is three times as long
 * @param timeout after which a remote request counts as failed. It is for a file system whose own timeouts do not strike
 */
@Internal
public record Patience(int retries, Duration firstPause, Duration timeout) implements Serializable {
    /** Enough for a lost connection. An outage is left to the file system's own retries, and to Flink's restarts. */
    static final Patience USUAL = new Patience(3, Duration.ofMillis(100), Duration.ofMinutes(5));

    /** Flink lists a folder in one call, which for a long log is thousands of requests. */
    Patience forListing() {
        return new Patience(retries, firstPause, timeout.multipliedBy(12));
    }

    /** Up to half is left out at random, so that readers which failed together do not come back together. */
    Duration pauseAfter(int attempt) {
        double share = ThreadLocalRandom.current().nextDouble(0.5, 1);
        return Duration.ofNanos((long) (firstPause.toNanos() * Math.pow(3, attempt) * share));
    }
}
