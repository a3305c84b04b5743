package io.flinkdelta.log;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.log.LogSegment.Checkpoint;
import io.flinkdelta.log.LogSegment.Compaction;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.storage.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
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
        Checkpoint checkpoint = index.hasCommits(hint.version() + 1, version) ? hint.find(index) : null;
        if (checkpoint == null) {
            return null;
        }
        Map<Long, StoredFile> seen = new HashMap<>();
        for (long next = hint.version() + 1; next <= version; next++) {
            seen.put(next, requireNonNull(index.commit(next)));
        }
        return new LogSegment(version, checkpoint, List.of(), seen);
    }

    private LogSegment fromListing(long version) throws IOException {
        LogListing listing = index.listing();
        Map.Entry<Long, Checkpoint> newest = listing.checkpoints.floorEntry(version);
        long firstCommit = newest == null ? 0 : newest.getKey() + 1;
        List<Compaction> compactions = new ArrayList<>();
        Map<Long, StoredFile> seen = new HashMap<>();
        for (long next = version; next >= firstCommit; next--) {
            Map.Entry<Compaction, StoredFile> compaction = soundCompaction(listing, firstCommit, next);
            StoredFile file = compaction != null ? compaction.getValue() : index.commit(next);
            if (file == null) {
                throw missing(listing, version, next);
            }
            seen.put(next, file);
            if (compaction != null) {
                compactions.add(compaction.getKey());
                next = compaction.getKey().first();
            }
        }
        return new LogSegment(version, newest == null ? null : newest.getValue(), compactions, seen);
    }

    private Map.@Nullable Entry<Compaction, StoredFile> soundCompaction(
            LogListing listing, long firstCommit, long last) {
        for (Map.Entry<Compaction, StoredFile> found : listing.compactionsEndingAt(last)) {
            if (found.getKey().first() >= firstCommit
                    && CompactionCheck.isSound(LogFile.compaction(index.table(), found.getKey(), found.getValue()))) {
                return found;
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
