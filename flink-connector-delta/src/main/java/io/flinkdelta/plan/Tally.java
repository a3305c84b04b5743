package io.flinkdelta.plan;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;

/** The sum of loads that come and go. It is asked for at each request for a split, so it must not visit them all. */
@Internal
public final class Tally {
    private final NavigableMap<Long, Integer> firstVersions = new TreeMap<>();
    private final NavigableMap<Long, Integer> earliestTimes = new TreeMap<>();
    private long files;
    private long bytes;

    public void add(Load load) {
        change(load, 1);
    }

    /** Takes one that was added. */
    public void remove(Load load) {
        change(load, -1);
    }

    private void change(Load load, int by) {
        files += by * load.files();
        bytes += by * load.bytes();
        firstVersions.merge(load.firstVersion(), by, (count, more) -> count + more == 0 ? null : count + more);
        earliestTimes.merge(load.earliest(), by, (count, more) -> count + more == 0 ? null : count + more);
    }

    public Load sum() {
        return firstVersions.isEmpty()
                ? Load.NONE
                : new Load(files, bytes, firstVersions.firstKey(), earliestTimes.firstKey());
    }
}
