package io.flinkdelta.delta.log.tail;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.discovery.LastCheckpoint;
import io.flinkdelta.delta.log.discovery.LogFileIndex;
import io.flinkdelta.delta.log.discovery.LogListing;
import io.flinkdelta.delta.log.discovery.UnfinishedCommit;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.TableIdentity;
import java.io.IOException;
import java.util.NavigableMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Watches the end of a log, and reads its commits. Owned by one thread.
 *
 * <p>An idle poll makes two status requests, however long the log is. Such a poll cannot see past a gap, so the log is
 * also listed periodically.
 *
 * <p>A table can be dropped and created again at any time. {@link #verify} therefore checks a commit that was seen
 * before: as long as it is unchanged, everything read since belongs to the same table.
 */
@Internal
public final class LogTail implements AutoCloseable {
    private static final int POLLS_PER_LISTING = 10;

    /** Stores list 1,000 files in a request. At this rate, listings add at most half a request to a poll. */
    private static final int LISTED_FILES_PER_POLL = 500;

    /**
     * A backlog of up to this many commits before the last log checkpoint is listed, which takes a few requests in
     * series.
     */
    private static final int MAX_LISTED_BACKLOG = 2000;

    private final DeltaTable table;
    private final CommitPrefetcher prefetcher;
    private final long lastVersion;
    private long foundByLastPoll;

    private SeenCommit newest;
    private SeenCommit verified;
    private TableIdentity identity;

    /** The identity as of the latest commit that has been read. It has not been verified yet. */
    private TableIdentity latestIdentity;

    private long pollsUntilListing = POLLS_PER_LISTING;
    private long highestRead;

    /**
     * The verified commit's status when it was read, if it had grown since it was first seen. The growth may also mean
     * that the table was replaced.
     */
    private @Nullable FileInfo finished;

    private @Nullable Commit lastRead;

    /** A version and its commit file. The file is null if log cleanup removed it and left only a checkpoint. */
    private record SeenCommit(long version, @Nullable FileInfo commit) {}

    /**
     * Finds the newest version. Fails if the log does not belong to the table with this identity. The two versions are
     * those of the first and the last commit to fetch ahead.
     */
    public LogTail(DeltaTable table, TableIdentity identity, long firstVersion, long lastVersion) throws IOException {
        this.table = table;
        this.lastVersion = lastVersion;
        prefetcher = new CommitPrefetcher(table, firstVersion);

        this.identity = identity;
        latestIdentity = identity;
        highestRead = identity.version();
        LogFileIndex index = new LogFileIndex(table);
        LastCheckpoint hint = index.lastCheckpoint();
        if (hint != null && firstVersion < hint.version() && hint.version() - firstVersion <= MAX_LISTED_BACKLOG) {
            index.listingFrom(firstVersion);
        }
        newest = lookUp(index, index.newestVersion());
        verified = newest;
        if (newest.version() < identity.version()) {
            throw replaced(identity.version(), "the log now ends at version " + newest.version());
        }
        checkIdentity(index);
        if (identity.commitSize() != null) {
            identity.checkCommit(table, index.commit(identity.version()));
        }
    }

    /** Also passes what the index has found to the prefetcher. */
    private SeenCommit lookUp(LogFileIndex index, long version) throws IOException {
        SeenCommit seen = new SeenCommit(version, index.commit(version));
        prefetcher.addKnown(index.knownCommits());
        return seen;
    }

    public long newestVersion() {
        return newest.version();
    }

    /** Returns the latest verified identity. */
    public TableIdentity identity() {
        return identity;
    }

    /** Looks for later commits. Call {@link #verify} before relying on them. */
    public void poll() throws IOException {
        LogFileIndex index = new LogFileIndex(table);
        long found = index.lastConsecutiveCommit(newest.version(), foundByLastPoll);
        foundByLastPoll = found - newest.version();
        if (found > newest.version()) {
            newest = lookUp(index, found);
        } else if (--pollsUntilListing <= 0) {
            relist(index);
        }
    }

    /** Fails if the log no longer belongs to the same table. */
    public void verify() throws IOException {
        LogFileIndex index = new LogFileIndex(table);
        FileInfo before = verified.commit();
        FileInfo now = index.commit(verified.version());
        if (before == null ? now != null : !table.commits().isSameCommit(before, now)) {
            prefetcher.forget(0, Long.MAX_VALUE);
            relist(index);
            checkIdentity(new LogFileIndex(table));
            // Only the size is compared, because a copy of the table has other file times but is still the same table.
            if (before != null
                    && now != null
                    && before.size() != now.size()
                    && !isUnfinished(verified, now)
                    && !now.equals(finished)) {
                throw replaced(verified.version(), "that commit has been rewritten");
            }
        }
        verified = newest;
        finished = null;
        identity = latestIdentity.withCommit(verified.version() == latestIdentity.version() ? verified.commit() : null);
        latestIdentity = identity;
    }

    private void relist(LogFileIndex index) throws IOException {
        LogListing recent = index.listingFrom(verified.version());
        LogListing listing = recent.isEmpty() ? index.listingFrom(0) : recent;
        pollsUntilListing = Math.max(POLLS_PER_LISTING, listing.size() / LISTED_FILES_PER_POLL);
        if (listing.isEmpty()) {
            throw replaced(verified.version(), "the log is gone");
        }
        long last = listing.newestVersion();
        if (last < verified.version()) {
            throw replaced(verified.version(), "the log now ends at version " + last);
        }
        newest = lookUp(index, last);
    }

    private void checkIdentity(LogFileIndex index) throws IOException {
        String found = new MetadataTracker(this, index, identity.version() + 1).tableId();
        if (!found.equals(identity.tableId())) {
            throw replaced(
                    identity.version(), "its table id was %s and is now %s".formatted(identity.tableId(), found));
        }
    }

    /** Records the identity as of a commit that has been read. */
    void recordIdentity(TableIdentity read) {
        latestIdentity = read.version() > latestIdentity.version() ? read : latestIdentity;
    }

    private DeltaReadException replaced(long seen, String finding) {
        return table.error(
                ("The stream has seen version %d, but %s: the table was dropped, created again, or put back from a"
                                + " backup. Restore the table, or start the job without its state, into an emptied sink.")
                        .formatted(seen, finding));
    }

    /** Reads a commit up to the newest, and fails if the log lacks it. */
    public Commit read(long version) throws IOException {
        if (lastRead == null || lastRead.version() != version) {
            Commit prefetched = table.root().isLocal() ? null : readPrefetched(version);
            lastRead = prefetched != null ? prefetched : readDirectly(version);
            highestRead = Math.max(highestRead, version);
        }
        return lastRead;
    }

    /** Says that the commits up to a version will not be read again. */
    public void release(long version) {
        prefetcher.release(version);
    }

    /** Returns null if the commit is missing, unfinished or damaged. That may have changed since it was fetched. */
    private @Nullable Commit readPrefetched(long version) throws IOException {
        try {
            return parse(version, prefetcher.fetch(version, Math.min(lastVersion, newest.version())));
        } catch (DeltaReadException | IOException e) {
            prefetcher.forget(version, version);
            if (!UnfinishedCommit.mayExplain(e)) {
                throw e;
            }
            return null;
        }
    }

    private Commit readDirectly(long version) throws IOException {
        LogFileIndex index = new LogFileIndex(table);
        FileInfo stored = version == newest.version() ? newest.commit() : index.commit(version);
        if (stored == null) {
            throw missing(index, version);
        }
        return readComplete(version, stored);
    }

    /** Remembers the commit's size, so that any later growth is an error. */
    private Commit parse(long version, CommitPrefetcher.Fetched fetched) throws IOException {
        FileInfo stored = fetched.file();
        Commit commit = Commit.read(table, version, stored, fetched.bytes());
        newest = version == newest.version() ? new SeenCommit(version, stored) : newest;
        finished = version == verified.version() && isUnfinished(verified, stored) ? stored : finished;
        return commit;
    }

    /** Reads a commit, waiting if it is unfinished. */
    private Commit readComplete(long version, FileInfo stored) throws IOException {
        try {
            return parse(version, CommitPrefetcher.Fetched.of(table, version, stored));
        } catch (DeltaReadException | IOException e) {
            return readComplete(version, UnfinishedCommit.awaitOrRethrow(e, table, version, stored));
        }
    }

    /** Whether a commit that has not been read yet has grown since it was seen. */
    private boolean isUnfinished(SeenCommit seen, FileInfo now) {
        return seen.version() > highestRead
                && seen.commit() != null
                && seen.commit().size() < now.size();
    }

    private static DeltaReadException missing(LogFileIndex index, long version) throws IOException {
        NavigableMap<Long, FileInfo> commits = index.listing().commits();
        Long next = commits.higherKey(version);
        String cause =
                commits.lowerKey(version) == null ? "was removed by log cleanup" : "is missing, so the log has a gap";
        return index.table()
                .error(("The stream needs the commit of version %d, which %s.%s Restore the log, or start the job"
                                + " without its state: from a snapshot into an emptied sink, or from a later 'scan.starting-version' if the changes"
                                + " between may be lost. The table property delta.logRetentionDuration says how long commits are kept.")
                        .formatted(
                                version,
                                cause,
                                next == null ? "" : " The earliest commit after it is of version " + next + "."));
    }

    /** Returns the metadata in force before a commit. The commit may be the next one, which does not exist yet. */
    public MetadataTracker metadataBefore(long version) throws IOException {
        return new MetadataTracker(this, new LogFileIndex(table), version);
    }

    @Override
    public void close() {
        prefetcher.forget(0, Long.MAX_VALUE);
    }
}
