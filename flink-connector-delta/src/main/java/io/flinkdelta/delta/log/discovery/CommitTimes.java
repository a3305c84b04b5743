package io.flinkdelta.delta.log.discovery;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.actions.CommitInfo;
import io.flinkdelta.delta.log.parse.ActionKind;
import io.flinkdelta.delta.log.parse.ActionReader;
import io.flinkdelta.delta.log.parse.LogFile;
import io.flinkdelta.delta.table.Snapshot;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The times of a table's commits: in-commit timestamps from the version that enabled them, and file
 * times before it. A file time that is not after its predecessor's counts as that plus 1 ms, as in Spark.
 */
@Internal
public final class CommitTimes {
    private static final String ENABLED_AT = "delta.inCommitTimestampEnablementVersion";

    private final LogFileIndex index;
    private final Snapshot snapshot;
    private final long firstWithTimestamp;
    private @Nullable Map<Long, Long> fileTimes;

    /** Covers the commits up to the snapshot. Its table properties say which commits have in-commit timestamps. */
    public CommitTimes(LogFileIndex index, Snapshot snapshot) {
        this.index = index;
        this.snapshot = snapshot;
        Map<String, String> properties = snapshot.metadata().configuration();
        String enabledAt = properties.getOrDefault(ENABLED_AT, properties.getOrDefault(ENABLED_AT + "-preview", "0"));
        try {
            firstWithTimestamp = snapshot.hasInCommitTimestamps() ? Long.parseLong(enabledAt) : Long.MAX_VALUE;
        } catch (NumberFormatException e) {
            throw index.table()
                    .error("In version %d, the property %s is '%s', which is not a version. Repair it."
                            .formatted(snapshot.version(), ENABLED_AT, enabledAt));
        }
    }

    public Instant of(long version) throws IOException {
        if (version >= firstWithTimestamp) {
            return Instant.ofEpochMilli(inCommitTimestamp(version));
        }
        Long time = fileTimes().get(version);
        if (time == null) {
            throw LogFile.commit(index.table(), version, null).classify(new FileNotFoundException());
        }
        return Instant.ofEpochMilli(time);
    }

    /** Lists the whole log, because any earlier commit's file time can shift the later ones. */
    private Map<Long, Long> fileTimes() throws IOException {
        if (fileTimes == null) {
            fileTimes = new HashMap<>();
            long time = Long.MIN_VALUE;
            for (Map.Entry<Long, FileInfo> commit : index.listing().commits().entrySet()) {
                time = nextTime(time, commit.getValue().modificationTime());
                fileTimes.put(commit.getKey(), time);
            }
        }
        return fileTimes;
    }

    /** The time of a commit, given its predecessor's time and its own file's. */
    public static long nextTime(long previous, long fileTime) {
        return Math.max(previous + 1, fileTime);
    }

    /** The last readable version that was committed at or before the time, or null. */
    public @Nullable Long lastAtOrBefore(Instant time) throws IOException {
        NavigableSet<Long> versions = readableVersions();
        List<Long> stamped = versions.stream()
                .filter(version -> version >= firstWithTimestamp)
                .toList();
        int inTime = countAtOrBefore(stamped, time);
        if (inTime > 0) {
            return stamped.get(inTime - 1);
        }
        List<Long> unstamped = versions.stream()
                .filter(version -> version < firstWithTimestamp)
                .toList();
        inTime = countAtOrBefore(unstamped, time);
        return inTime > 0 ? unstamped.get(inTime - 1) : null;
    }

    /** The first commit in the log that was made at or after the time, or null. */
    public @Nullable Long firstAtOrAfter(Instant time) throws IOException {
        NavigableSet<Long> versions =
                index.listing().commits().navigableKeySet().headSet(snapshot.version(), true);
        List<Long> stamped = versions.stream()
                .filter(version -> version >= firstWithTimestamp)
                .toList();
        int early = countAtOrBefore(stamped, time.minusNanos(1));
        if (early == 0) {
            List<Long> unstamped = versions.stream()
                    .filter(version -> version < firstWithTimestamp)
                    .toList();
            int earlyUnstamped = countAtOrBefore(unstamped, time.minusNanos(1));
            if (earlyUnstamped < unstamped.size()) {
                return unstamped.get(earlyUnstamped);
            }
        }
        return early < stamped.size() ? stamped.get(early) : null;
    }

    /**
     * Counts by binary search. The versions must all have in-commit timestamps or all have file times, because only
     * then do their times increase.
     */
    private int countAtOrBefore(List<Long> versions, Instant time) throws IOException {
        int low = 0;
        for (int high = versions.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (of(versions.get(middle)).isAfter(time)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** When the oldest readable version was committed. */
    public Instant first() throws IOException {
        return of(readableVersions().first());
    }

    /** When the snapshot's version was committed. */
    public Instant last() throws IOException {
        return of(snapshot.version());
    }

    private NavigableSet<Long> readableVersions() throws IOException {
        LogListing listing = index.listing();
        Long oldest = listing.oldestVersion();
        NavigableSet<Long> versions = oldest == null || oldest > snapshot.version()
                ? Collections.emptyNavigableSet()
                : listing.commits().navigableKeySet().subSet(oldest, true, snapshot.version(), true);
        if (versions.isEmpty()) {
            throw index.table()
                    .error("The log has no readable commit up to version %d, so it has no times. Use 'scan.version'."
                            .formatted(snapshot.version()));
        }
        return versions;
    }

    private long inCommitTimestamp(long version) throws IOException {
        if (version == snapshot.version() && snapshot.inCommitTimestamp() != null) {
            return snapshot.inCommitTimestamp();
        }
        LogFile commit = LogFile.commit(index.table(), version, index.commit(version));
        try (ActionReader actions = commit.open(EnumSet.of(ActionKind.COMMIT_INFO))) {
            if (actions.next() instanceof CommitInfo info && info.inCommitTimestamp() != null) {
                return info.inCommitTimestamp();
            }
        }
        throw commit.classify(new FormatException("it lacks its inCommitTimestamp"));
    }
}
