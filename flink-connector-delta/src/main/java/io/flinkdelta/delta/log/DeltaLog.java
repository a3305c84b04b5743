package io.flinkdelta.delta.log;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.IoFuture;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.Protocol;
import io.flinkdelta.delta.log.discovery.CommitHistory;
import io.flinkdelta.delta.log.discovery.CommitTimes;
import io.flinkdelta.delta.log.discovery.LastCheckpoint;
import io.flinkdelta.delta.log.discovery.LogFileIndex;
import io.flinkdelta.delta.log.discovery.LogListing;
import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.discovery.SegmentFinder;
import io.flinkdelta.delta.log.discovery.UnfinishedCommit;
import io.flinkdelta.delta.log.parse.ActionKind;
import io.flinkdelta.delta.log.parse.ActionReader;
import io.flinkdelta.delta.log.parse.ChecksumFile;
import io.flinkdelta.delta.log.parse.LogFile;
import io.flinkdelta.delta.log.replay.SnapshotLoader;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/**
 * The entry point for reading a table's log. It caches which files it has found, so create a new instance to see later
 * commits. Owned by one thread.
 */
@Internal
public final class DeltaLog {
    private final LogFileIndex index;

    private final Map<Long, Snapshot> loaded = new HashMap<>();
    private final Map<Long, IoFuture<Optional<ChecksumFile>>> checksums = new HashMap<>();

    public DeltaLog(DeltaTable table) {
        this(new LogFileIndex(table));
    }

    public DeltaLog(LogFileIndex index) {
        this.index = index;
    }

    /** The log files to replay for a version. */
    public static LogSegment segment(DeltaTable table, long version) throws IOException {
        return new SegmentFinder(new LogFileIndex(table)).find(version);
    }

    /** The first version that can be built, or null if none can. */
    public @Nullable Long oldestVersion() throws IOException {
        return index.listing().oldestVersion();
    }

    /** The oldest commit that log cleanup has left, or else the one that will follow the newest version. */
    public long oldestCommit() throws IOException {
        NavigableMap<Long, FileInfo> commits = index.listing().commits();
        return commits.isEmpty() ? newestVersion() + 1 : commits.firstKey();
    }

    /** Returns the versions whose commits change the metadata, after a snapshot and up to {@code lastVersion}. */
    public List<Snapshot> metadataChanges(Snapshot first, long lastVersion) throws IOException {
        List<Snapshot> changes = new ArrayList<>();
        Protocol protocol = first.protocol();
        for (long version = first.version() + 1; version <= lastVersion; version++) {
            Metadata metadata = null;
            LogFile commit = LogFile.commit(index.table(), version, null);
            try (ActionReader actions = commit.open(EnumSet.of(ActionKind.METADATA, ActionKind.PROTOCOL))) {
                for (Action action = actions.next(); action != null; action = actions.next()) {
                    metadata = action instanceof Metadata found ? found : metadata;
                    protocol = action instanceof Protocol found ? found : protocol;
                }
            }
            if (metadata != null) {
                changes.add(new SnapshotLoader(index).of(version, metadata, protocol));
            }
        }
        return changes;
    }

    /** Roughly how many files the last checkpoint has, or 0 if that is not known. */
    public long estimateCheckpointFiles() {
        LastCheckpoint hint = index.lastCheckpoint();
        return hint == null ? 0 : hint.actions();
    }

    public long newestVersion() throws IOException {
        return index.newestVersion(this::prefetchChecksum);
    }

    /** The newest listed commit is almost always the newest, and its snapshot is loaded next. */
    private void prefetchChecksum(LogListing listed) {
        Map.Entry<Long, FileInfo> newest = listed.commits().lastEntry();
        DeltaTable table = index.table();
        if (newest != null && table.usesChecksums() && !SnapshotCache.contains(table, newest.getValue())) {
            checksums.put(
                    newest.getKey(),
                    Prefetcher.forLog(table.root())
                            .submit(() -> Optional.ofNullable(ChecksumFile.read(table, newest.getKey()))));
        }
    }

    private @Nullable ChecksumFile checksum(long version) throws IOException {
        IoFuture<Optional<ChecksumFile>> prefetched = checksums.remove(version);
        return prefetched != null ? prefetched.await().orElse(null) : ChecksumFile.read(index.table(), version);
    }

    public boolean hasCommit(long version) throws IOException {
        return index.commit(version) != null;
    }

    /** Returns a commit's file, or null if the log lacks it. */
    public @Nullable FileInfo commitFile(long version) throws IOException {
        return index.commit(version);
    }

    /**
     * Returns a check of whether a version is unchanged and still the newest. The check takes two parallel requests,
     * and any thread may run it.
     */
    public SupplierWithException<Boolean, IOException> isStillNewestCheck(long version) throws IOException {
        FileInfo seen = index.commit(version);
        DeltaTable table = index.table();
        return () -> {
            if (seen == null) {
                return false;
            }
            LogFileIndex now = new LogFileIndex(table);
            now.probe(LongStream.of(version, version + 1));
            return table.commits().isSameCommit(seen, now.commit(version)) && now.commit(version + 1) == null;
        };
    }

    /** A version's metadata and protocol. Fails if this connector cannot read the version. */
    public Snapshot snapshot(long version) throws IOException {
        Snapshot snapshot = loaded.get(version);
        if (snapshot == null) {
            snapshot = load(version);
            loaded.put(version, snapshot);
        }
        return snapshot;
    }

    private Snapshot load(long version) throws IOException {
        SnapshotLoader loader = new SnapshotLoader(index);
        FileInfo commit = index.commit(version);
        if (commit == null) {
            // A checksum file does not prove that its version exists, but a checkpoint does.
            return loader.fromReplay(version);
        }
        try {
            return SnapshotCache.get(index.table(), commit, () -> {
                Snapshot snapshot =
                        index.table().usesChecksums() ? loader.fromChecksum(version, checksum(version)) : null;
                return snapshot != null ? snapshot : loader.fromReplay(version);
            });
        } catch (DeltaReadException | IOException e) {
            index.update(version, UnfinishedCommit.awaitOrRethrow(e, index.table(), version, commit));
            return load(version);
        }
    }

    /** The commits that the log still has up to a snapshot, the newest first. */
    public CommitHistory history(Snapshot upTo) throws IOException {
        return new CommitHistory(index, upTo);
    }

    /** The times of the commits up to a snapshot. */
    public CommitTimes times(Snapshot upTo) {
        return new CommitTimes(index, upTo);
    }
}
