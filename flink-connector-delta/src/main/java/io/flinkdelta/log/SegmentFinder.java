package io.flinkdelta.log;

import io.flinkdelta.log.LogSegment.Checkpoint;
import io.flinkdelta.log.LogSegment.Compaction;
import io.flinkdelta.model.DeltaReadException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses the log files that a version is built from, and fails if the log has a gap there. */
final class SegmentFinder {
    /** A longer tail than this suggests a newer checkpoint, or compactions, worth listing for. */
    private static final int SHORT_TAIL = 20;

    /** Object stores list 1,000 names in a request, and a version has about two. */
    private static final int VERSIONS_PER_LIST_REQUEST = 500;

    private final LogIndex index;

    SegmentFinder(LogIndex index) {
        this.index = index;
    }

    LogSegment find(long version) throws IOException {
        LogSegment hinted = index.isListed() ? null : fromHint(version);
        return hinted != null ? hinted : fromListing(version);
    }

    private @Nullable LogSegment fromHint(long version) throws IOException {
        CheckpointHint hint = index.hint();
        if (hint == null
                || hint.version() > version
                || version - hint.version() > SHORT_TAIL + version / VERSIONS_PER_LIST_REQUEST) {
            return null;
        }
        for (long commit = hint.version() + 1; commit <= version; commit++) {
            if (index.commit(commit) == null) {
                return null;
            }
        }
        Checkpoint checkpoint = hint.find(index.folder());
        return checkpoint == null ? null : new LogSegment(version, checkpoint, List.of());
    }

    private LogSegment fromListing(long version) throws IOException {
        LogListing listing = index.listing();
        Map.Entry<Long, Checkpoint> newest = listing.checkpoints.floorEntry(version);
        long firstCommit = newest == null ? 0 : newest.getKey() + 1;
        List<Compaction> compactions = new ArrayList<>();
        for (long next = version; next >= firstCommit; ) {
            Compaction compaction = soundCompaction(listing, firstCommit, next);
            if (compaction != null) {
                compactions.add(compaction);
            } else if (index.commit(next) == null) {
                throw missing(listing, version, next);
            }
            next = (compaction == null ? next : compaction.first()) - 1;
        }
        return new LogSegment(version, newest == null ? null : newest.getValue(), compactions);
    }

    private @Nullable Compaction soundCompaction(LogListing listing, long firstCommit, long last) {
        for (Compaction compaction : listing.compactionsEndingAt(last)) {
            if (compaction.first() >= firstCommit
                    && CompactionCheck.isSound(LogFile.compaction(index.table(), compaction))) {
                return compaction;
            }
        }
        return null;
    }

    private DeltaReadException missing(LogListing listing, long version, long commit) {
        Long oldest = listing.oldestVersion();
        long newest = listing.newestVersion();
        if (oldest == null) {
            return index.error(("Version %d cannot be built: the log has neither the commit of version %d nor a"
                            + " complete checkpoint after it. Restore the missing files.")
                    .formatted(version, commit));
        }
        if (version < oldest || version > newest) {
            String fate = version > newest ? "does not exist" : "was removed by log cleanup";
            return index.error(
                    "Version %d %s. Choose a version from %d to %d.".formatted(version, fate, oldest, newest));
        }

        Long before = listing.commits.lowerKey(commit);
        Long checkpoint = listing.checkpoints.floorKey(commit);
        long firstMissing = Math.max(before == null ? -1 : before, checkpoint == null ? -1 : checkpoint) + 1;
        String gap = firstMissing == commit
                ? "the commit of version %d is missing".formatted(commit)
                : "the commits of versions %d to %d are missing".formatted(firstMissing, commit);
        return index.error(("Version %d cannot be built, because the log has a gap: %s. Restore the log, or read"
                        + " a version before the gap with 'scan.version'.")
                .formatted(version, gap));
    }
}
