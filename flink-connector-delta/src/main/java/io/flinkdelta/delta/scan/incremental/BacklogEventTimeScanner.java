package io.flinkdelta.delta.scan.incremental;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.plan.FileListing;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Scans the commits that are not planned yet for their minimum event time. Any of them may hold older rows than earlier
 * commits, and the watermark must not pass those rows. Owned by one thread at a time.
 */
final class BacklogEventTimeScanner {
    private static final int MAX_ENTRIES = 4096;

    private final CommitIterator commits;

    /**
     * The minimum event time of all scanned commits from a version on is the value of the first entry at or after that
     * version. The values therefore increase with the versions.
     */
    private final NavigableMap<Long, Long> minTimes = new TreeMap<>();

    private boolean isAtEnd;

    BacklogEventTimeScanner(CommitIterator commits) {
        this.commits = commits;
    }

    /** Whether every commit that the scan will read, up to this version, has been scanned. */
    boolean hasScanned(long version) {
        return isAtEnd || commits.nextVersion() > version;
    }

    /**
     * Whether planning has passed this scanner. That happens if the scanner stopped at an error that was repaired
     * before planning got there.
     */
    boolean isBehind(long version) {
        return commits.nextVersion() < version;
    }

    void scanNext() throws IOException {
        long version = commits.nextVersion();
        long earliest = EventTimeSpec.NONE;
        try {
            CommitIterator.CommitPlan plan = commits.planNext();
            isAtEnd = plan == null;
            if (plan != null) {
                earliest = minEventTimeIn(plan);
            }
        } catch (DeltaReadException e) {
            // The scan will fail at this commit. The watermark must stay back, or a job that is restored after a repair
            // would find the commit's rows late.
            isAtEnd = true;
            earliest = EventTimeSpec.UNKNOWN;
        }
        record(version, earliest);
    }

    private static long minEventTimeIn(CommitIterator.CommitPlan plan) throws IOException {
        long earliest = EventTimeSpec.NONE;
        try (FileListing files = plan.list(0)) {
            for (FileListing.Entry entry = files.next(); entry != null; entry = files.next()) {
                if (entry.planned() != null) {
                    earliest = Math.min(earliest, entry.planned().slice().file().minEventTime());
                }
            }
        }
        return earliest;
    }

    private void record(long version, long earliest) {
        while (!minTimes.isEmpty() && minTimes.lastEntry().getValue() >= earliest) {
            minTimes.pollLastEntry();
        }
        minTimes.put(version, earliest);
        if (minTimes.size() > MAX_ENTRIES) {
            // To halve the map, every second entry is merged into the next, which takes over its earlier time. That can
            // only hold the watermark back.
            for (Iterator<Map.Entry<Long, Long>> entries = minTimes.entrySet().iterator(); entries.hasNext(); ) {
                long time = entries.next().getValue();
                if (entries.hasNext()) {
                    entries.remove();
                    entries.next().setValue(time);
                }
            }
        }
    }

    /** Returns the minimum event time in the scanned commits from a version on, and forgets the earlier commits. */
    long minEventTimeFrom(long version) {
        minTimes.headMap(version).clear();
        return minTimes.isEmpty() ? EventTimeSpec.NONE : minTimes.firstEntry().getValue();
    }
}
