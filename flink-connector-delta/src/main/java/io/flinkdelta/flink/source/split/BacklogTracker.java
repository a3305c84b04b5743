package io.flinkdelta.flink.source.split;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;

/**
 * Keeps the total of a changing set of {@link BacklogStats}. The enumerator needs the total for every split request, so
 * it is updated incrementally.
 */
@Internal
public final class BacklogTracker {
    private final NavigableMap<Long, Integer> firstVersions = new TreeMap<>();
    private final NavigableMap<Long, Integer> earliestTimes = new TreeMap<>();
    private long files;
    private long bytes;
    private long snapshotBytes;

    public void add(BacklogStats backlog) {
        change(backlog, 1);
    }

    /** The stats must have been added before. */
    public void remove(BacklogStats backlog) {
        change(backlog, -1);
    }

    private void change(BacklogStats backlog, int by) {
        files += by * backlog.files();
        bytes += by * backlog.bytes();
        snapshotBytes += by * backlog.snapshotBytes();
        firstVersions.merge(backlog.firstVersion(), by, (count, more) -> count + more == 0 ? null : count + more);
        earliestTimes.merge(backlog.minEventTime(), by, (count, more) -> count + more == 0 ? null : count + more);
    }

    public BacklogStats sum() {
        return firstVersions.isEmpty()
                ? BacklogStats.NONE
                : new BacklogStats(files, bytes, snapshotBytes, firstVersions.firstKey(), earliestTimes.firstKey());
    }
}
