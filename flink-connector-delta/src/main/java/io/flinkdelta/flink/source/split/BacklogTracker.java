package io.flinkdelta.flink.source.split;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;

/** The sum of loads that come and go. It is asked for at each request for a split, so it must not visit them all. */
@Internal
public final class BacklogTracker {
    private final NavigableMap<Long, Integer> firstVersions = new TreeMap<>();
    private final NavigableMap<Long, Integer> earliestTimes = new TreeMap<>();
    private long files;
    private long bytes;

    public void add(BacklogStats backlog) {
        change(backlog, 1);
    }

    /** Takes one that was added. */
    public void remove(BacklogStats backlog) {
        change(backlog, -1);
    }

    private void change(BacklogStats backlog, int by) {
        files += by * backlog.files();
        bytes += by * backlog.bytes();
        firstVersions.merge(backlog.firstVersion(), by, (count, more) -> count + more == 0 ? null : count + more);
        earliestTimes.merge(backlog.minEventTime(), by, (count, more) -> count + more == 0 ? null : count + more);
    }

    public BacklogStats sum() {
        return firstVersions.isEmpty()
                ? BacklogStats.NONE
                : new BacklogStats(files, bytes, firstVersions.firstKey(), earliestTimes.firstKey());
    }
}
