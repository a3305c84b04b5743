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
 * Looks through the commits that are not planned yet for their earliest event time, since any of them may hold older
 * rows than the ones before it. Owned by one thread at a time.
 */
final class BacklogEventTimeScanner {
    private static final int MAX_ENTRIES = 4096;

    private final CommitIterator commits;

    /**
     * The earliest time in all the commits from a version on is that of the first mark at or after it. So the times rise
     * with the versions.
     */
    private final NavigableMap<Long, Long> minTimes = new TreeMap<>();

    private boolean isAtEnd;

    BacklogEventTimeScanner(CommitIterator commits) {
        this.commits = commits;
    }

    /** Whether it has seen all that the scan will read up to a version. */
    boolean hasScanned(long version) {
        return isAtEnd || commits.nextVersion() > version;
    }

    /** It is, if it stopped at a fault that was mended before the scan got there. */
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
            // The scan fails when it gets there. A job that is then restored would find its rows late.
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
            // Every other mark takes over the time of the one before it, which errs on the early side.
            for (Iterator<Map.Entry<Long, Long>> entries = minTimes.entrySet().iterator(); entries.hasNext(); ) {
                long time = entries.next().getValue();
                if (entries.hasNext()) {
                    entries.remove();
                    entries.next().setValue(time);
                }
            }
        }
    }

    /** The earliest time in the commits that it has seen from a version on. It forgets those before. */
    long minEventTimeFrom(long version) {
        minTimes.headMap(version).clear();
        return minTimes.isEmpty() ? EventTimeSpec.NONE : minTimes.firstEntry().getValue();
    }
}
