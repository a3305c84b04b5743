package io.flinkdelta.delta.log.discovery;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.discovery.LogSegment.Checkpoint;
import io.flinkdelta.delta.log.discovery.LogSegment.Compaction;
import io.flinkdelta.delta.log.parse.LogFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses the log files that a version is built from, and fails if the log has a gap there. */
@Internal
public final class SegmentFinder {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentFinder.class);

    /**
     * With more commits than this after the last known checkpoint, it pays to list the log for a newer checkpoint or
     * for compactions.
     */
    private static final int SHORT_TAIL = 20;

    /** Object stores list 1,000 names in a request, and a version has about two files. */
    private static final int VERSIONS_PER_LIST_REQUEST = 500;

    private final LogFileIndex index;

    private final Set<Long> unreadable;

    public SegmentFinder(LogFileIndex index) {
        this(index, Set.of());
    }

    /** Creates a finder that avoids the log checkpoints of the given versions. */
    public SegmentFinder(LogFileIndex index, Set<Long> unreadable) {
        this.index = index;
        this.unreadable = unreadable;
    }

    public LogSegment find(long version) throws IOException {
        LogListing listed = index.cachedListing();
        LogSegment hinted = listed == null && unreadable.isEmpty() ? fromLastCheckpoint(version) : null;
        if (hinted != null) {
            return hinted;
        }
        return fromListing(
                listed != null && newestCheckpoint(listed, version) != null ? listed : index.listing(), version);
    }

    /**
     * Finds the files to read instead of an unreadable log checkpoint. If the log has none, it rethrows the
     * checkpoint's failure.
     */
    public LogSegment findFallback(long version, DeltaReadException failure) throws IOException {
        try {
            LogSegment segment = find(version);
            LOG.warn("Reading other files of the log instead of a log checkpoint. {}", failure.getMessage());
            return segment;
        } catch (DeltaReadException gap) {
            throw failure;
        }
    }

    private @Nullable Checkpoint newestCheckpoint(LogListing listing, long version) {
        return listing.checkpoints().headMap(version, true).descendingMap().values().stream()
                .filter(checkpoint -> !unreadable.contains(checkpoint.version()))
                .findFirst()
                .orElse(null);
    }

    private @Nullable LogSegment fromLastCheckpoint(long version) throws IOException {
        LastCheckpoint hint = index.lastCheckpoint();
        if (hint == null
                || hint.version() > version
                || version - hint.version() > SHORT_TAIL + version / VERSIONS_PER_LIST_REQUEST) {
            return null;
        }
        // A catalog must confirm the version, even if a log checkpoint has all of it.
        long firstNeeded =
                Math.min(hint.version() + 1, index.table().commits().isCatalogManaged() ? version : Long.MAX_VALUE);
        Checkpoint checkpoint = index.hasCommits(firstNeeded, version) ? hint.find(index) : null;
        if (checkpoint == null) {
            return null;
        }
        Map<Long, FileInfo> seen = new HashMap<>();
        for (long next = hint.version() + 1; next <= version; next++) {
            seen.put(next, requireNonNull(index.commit(next)));
        }
        return new LogSegment(version, checkpoint, List.of(), seen, null);
    }

    private LogSegment fromListing(LogListing listing, long version) throws IOException {
        Checkpoint checkpoint = newestCheckpoint(listing, version);
        long firstCommit = checkpoint == null ? 0 : checkpoint.version() + 1;
        List<Compaction> compactions = new ArrayList<>();
        Map<Long, FileInfo> seen = new HashMap<>();
        for (long next = version; next >= firstCommit; next--) {
            Map.Entry<Compaction, FileInfo> compaction = validCompaction(listing, firstCommit, next);
            FileInfo file = compaction != null ? compaction.getValue() : index.commit(next);
            if (file == null) {
                throw missing(index.listing(), version, next);
            }
            seen.put(next, file);
            if (compaction != null) {
                compactions.add(compaction.getKey());
                next = compaction.getKey().first();
            }
        }
        return new LogSegment(version, checkpoint, compactions, seen, null);
    }

    private Map.@Nullable Entry<Compaction, FileInfo> validCompaction(LogListing listing, long firstCommit, long last) {
        for (Map.Entry<Compaction, FileInfo> found : listing.compactionsEndingAt(last)) {
            if (found.getKey().first() >= firstCommit
                    && CompactionCheck.isValid(
                            LogFile.compaction(index.table(), found.getKey().first(), last, found.getValue()))) {
                return found;
            }
        }
        return null;
    }

    private DeltaReadException missing(LogListing listing, long version, long commit) {
        Long oldest = listing.oldestVersion();
        long newest = listing.newestVersion();
        if (oldest == null) {
            return index.table()
                    .error(("Version %d cannot be built: the log has neither the commit of version %d nor a"
                                    + " complete checkpoint after it. Restore the missing files.")
                            .formatted(version, commit));
        }
        if (version < oldest || version > newest) {
            String reason = version > newest ? "does not exist" : "was removed by log cleanup";
            return index.table()
                    .error("Version %d %s. Choose a version from %d to %d.".formatted(version, reason, oldest, newest));
        }

        Long before = listing.commits().lowerKey(commit);
        Long checkpoint = listing.checkpoints().floorKey(commit);
        long firstMissing = Math.max(before == null ? -1 : before, checkpoint == null ? -1 : checkpoint) + 1;
        String gap = firstMissing == commit
                ? "the commit of version %d is missing".formatted(commit)
                : "the commits of versions %d to %d are missing".formatted(firstMissing, commit);
        return index.table()
                .error(("Version %d cannot be built, because the log has a gap: %s. Restore the log, or read"
                                + " a version before the gap with 'scan.version'.")
                        .formatted(version, gap));
    }
}
