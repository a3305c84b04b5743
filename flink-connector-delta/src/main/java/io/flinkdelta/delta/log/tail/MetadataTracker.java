package io.flinkdelta.delta.log.tail;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.Protocol;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.discovery.LogFileIndex;
import io.flinkdelta.delta.log.replay.SnapshotLoader;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.ReaderFeatures;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.delta.table.TableIdentity;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Tracks a table's metadata and protocol from commit to commit. Owned by one thread.
 *
 * <p>Log cleanup can leave commits before the oldest checkpoint, whose versions cannot be reconstructed. For those, the
 * next metadata in the log is used instead, unless the commit with that metadata replaces the table's data.
 */
@Internal
public final class MetadataTracker {
    private final LogTail tail;
    private final DeltaTable table;

    private long version;
    private @Nullable Metadata metadata;
    private @Nullable Protocol protocol;
    private boolean isExact = true;
    private @Nullable Snapshot parsed;

    MetadataTracker(LogTail tail, LogFileIndex index, long next) throws IOException {
        this.tail = tail;
        table = index.table();
        version = next - 1;
        if (next > 0) {
            start(index, new DeltaLog(index));
        }
    }

    private MetadataTracker(MetadataTracker other) {
        tail = other.tail;
        table = other.table;
        version = other.version;
        metadata = other.metadata;
        protocol = other.protocol;
        isExact = other.isExact;
        parsed = other.parsed;
    }

    private void start(LogFileIndex index, DeltaLog log) throws IOException {
        try {
            adopt(log.snapshot(version));
        } catch (DeltaReadException unreadable) {
            if (version < tail.newestVersion()) {
                // If the next commit is gone too, this throws the more helpful error.
                tail.read(version + 1);
            }
            Long oldest = index.listing().oldestVersion();
            if (oldest != null && oldest > version) {
                useLaterMetadata(log.snapshot(oldest), unreadable);
            } else if (version == 0 && tail.read(0).metadata() != null) {
                // The first commit of some tables has no schema yet.
                metadata = tail.read(0).metadata();
                protocol = tail.read(0).protocol();
            } else {
                throw unreadable;
            }
        }
    }

    private void adopt(Snapshot snapshot) {
        metadata = snapshot.metadata();
        protocol = snapshot.protocol();
    }

    private void useLaterMetadata(Snapshot oldest, DeltaReadException unreadable) throws IOException {
        adopt(oldest);
        for (long next = version + 1; next <= oldest.version() && isExact; next++) {
            Commit commit = tail.read(next);
            if (commit.metadata() != null) {
                if (commit.removesData() && next > version + 1) {
                    throw unreadable;
                }
                metadata = commit.metadata();
                isExact = false;
            }
        }
    }

    /** Returns the state after the next commit. Fails if that commit needs an unsupported reader feature. */
    public MetadataTracker after(Commit commit) {
        MetadataTracker next = new MetadataTracker(this);
        next.version = commit.version();
        if (commit.protocol() != null) {
            ReaderFeatures.check(table, next.version, commit.protocol());
            next.protocol = commit.protocol();
            next.parsed = null;
        }
        if (commit.metadata() != null) {
            next.metadata = commit.metadata();
            next.isExact = true;
            next.parsed = null;
        }
        if (next.metadata != null && next.isExact) {
            tail.recordIdentity(new TableIdentity(next.version, next.metadata.id()));
        }
        return next;
    }

    public String tableId() {
        return metadata != null ? metadata.id() : snapshot().metadata().id();
    }

    /** False while the metadata of a later version is used instead of this version's. */
    public boolean isExact() {
        return isExact;
    }

    public boolean isEnabled(String property) {
        return metadata != null && metadata.isEnabled(property);
    }

    public boolean hasInCommitTimestamps() {
        return metadata != null && protocol != null && Snapshot.hasInCommitTimestamps(metadata, protocol);
    }

    /**
     * Returns the same object until the metadata or protocol changes. Its version is the one at which it was first
     * requested.
     */
    public Snapshot snapshot() {
        if (parsed == null) {
            parsed = new SnapshotLoader(new LogFileIndex(table)).of(version, metadata, protocol);
        }
        return parsed;
    }
}
