package io.flinkdelta.flink.internals;

import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.annotation.Internal;

/**
 * Decides which tasks of a TaskManager share a cache: Flink has those share one whose functions serialize to the same bytes.
 *
 * <p>A cache whose load has failed fails every probe, and lives for as long as any task holds it. A task without input never
 * lets go. So after a failure, the tasks that are restarted get other bytes, and a new cache.
 */
@Internal
public record LookupCacheIdentity(String join, int generation) implements Serializable {
    private static final Map<String, Integer> AFTER_FAILURES = new ConcurrentHashMap<>();

    /** No other job gets this one's cache, with its class loader and its version. */
    public static LookupCacheIdentity unique() {
        return new LookupCacheIdentity(UUID.randomUUID().toString(), 0);
    }

    public void markFailed() {
        AFTER_FAILURES.merge(join, generation + 1, Math::max);
    }

    /** Each attempt of a task deserializes its function. */
    private Object readResolve() {
        return new LookupCacheIdentity(join, AFTER_FAILURES.getOrDefault(join, 0));
    }
}
