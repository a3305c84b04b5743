package io.flinkdelta.flink.internals;

import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.annotation.Internal;

/**
 * Controls which tasks of a TaskManager share a lookup cache. Flink shares a cache among the tasks whose lookup
 * functions serialize to the same bytes.
 *
 * <p>A cache whose load has failed fails every lookup, and lives as long as any task holds it. A task without input
 * never releases it. So after a failure, the restarted tasks get another generation, which gives them other bytes and a
 * new cache.
 */
@Internal
public record LookupCacheIdentity(String join, int generation) implements Serializable {
    private static final Map<String, Integer> AFTER_FAILURES = new ConcurrentHashMap<>();

    /** Creates an identity that no other job has, so that no job gets another's cache, class loader or version. */
    public static LookupCacheIdentity unique() {
        return new LookupCacheIdentity(UUID.randomUUID().toString(), 0);
    }

    public void markFailed() {
        AFTER_FAILURES.merge(join, generation + 1, Math::max);
    }

    /** Picks up the latest generation. Each attempt of a task deserializes its function again. */
    private Object readResolve() {
        return new LookupCacheIdentity(join, AFTER_FAILURES.getOrDefault(join, 0));
    }
}
