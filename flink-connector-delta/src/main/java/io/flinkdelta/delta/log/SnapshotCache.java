package io.flinkdelta.delta.log;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.util.function.SupplierWithException;

/**
 * A cache of snapshots that all queries in a JVM share.
 *
 * <p>A table that is dropped and created again reuses its path and its version numbers. The key therefore includes the
 * size and time of the version's commit file.
 */
final class SnapshotCache {
    private static final int MAX_ENTRIES = 1000;
    private static final int MAX_SCHEMA_CHARS = 32 << 20;

    /**
     * Object stores keep times in seconds, so a commit younger than this could still be replaced by
     * one with the same key. It is not cached.
     */
    private static final Duration SETTLING_TIME = Duration.ofSeconds(2);

    private static final Cache<Key, Snapshot> SNAPSHOTS = Caffeine.newBuilder()
            .maximumWeight(MAX_SCHEMA_CHARS)
            .weigher(SnapshotCache::weight)
            .expireAfterWrite(Duration.ofMinutes(10))
            .executor(Runnable::run)
            .build();

    /** The whole table is compared, because two stores can have one path, and only a catalog opens a managed table. */
    private record Key(DeltaTable table, FileInfo commit) {}

    private SnapshotCache() {}

    static Snapshot get(DeltaTable table, FileInfo commit, SupplierWithException<Snapshot, IOException> loader)
            throws IOException {
        Key key = new Key(table, commit);
        Snapshot snapshot = SNAPSHOTS.getIfPresent(key);
        if (snapshot == null) {
            long age = System.currentTimeMillis() - commit.modificationTime();
            snapshot = loader.get();
            // A file system that keeps no times reports 0.
            if (commit.modificationTime() > 0 && age > SETTLING_TIME.toMillis()) {
                SNAPSHOTS.put(key, snapshot);
            }
        }
        return snapshot;
    }

    static boolean contains(DeltaTable table, FileInfo commit) {
        return SNAPSHOTS.getIfPresent(new Key(table, commit)) != null;
    }

    private static int weight(Key key, Snapshot snapshot) {
        return Math.max(snapshot.metadata().schemaString().length(), MAX_SCHEMA_CHARS / MAX_ENTRIES);
    }
}
