package io.flinkdelta.plan;

import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.split.EventTime;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Looks through the commits that are not planned yet for their earliest event time, since any of them may hold older
 * rows than the ones before it. Owned by one thread at a time.
 */
final class Scout {
    private static final int MOST_MARKS = 4096;

    private final CommitWalk walk;

    /**
     * The earliest time in all the commits from a version on is that of the first mark at or after it. So the times rise
     * with the versions.
     */
    private final NavigableMap<Long, Long> marks = new TreeMap<>();

    private boolean isAtEnd;

    Scout(CommitWalk walk) {
        this.walk = walk;
    }

    /** Whether it has seen all that the scan will read up to a version. */
    boolean hasSeen(long version) {
        return isAtEnd || walk.nextVersion() > version;
    }

    /** It is, if it stopped at a fault that was mended before the scan got there. */
    boolean isBehind(long version) {
        return walk.nextVersion() < version;
    }

    void seeNext() throws IOException {
        long version = walk.nextVersion();
        long earliest = EventTime.NONE;
        try {
            CommitWalk.Visit visit = walk.visit();
            isAtEnd = visit == null;
            if (visit != null) {
                earliest = earliestIn(visit);
            }
        } catch (DeltaReadException e) {
            // The scan fails when it gets there. A job that is then restored would find its rows late.
            isAtEnd = true;
            earliest = EventTime.UNKNOWN;
        }
        mark(version, earliest);
    }

    private static long earliestIn(CommitWalk.Visit visit) throws IOException {
        long earliest = EventTime.NONE;
        try (Listing files = visit.list(0)) {
            for (Listing.Entry entry = files.next(); entry != null; entry = files.next()) {
                if (entry.planned() != null) {
                    earliest = Math.min(earliest, entry.planned().slice().file().earliest());
                }
            }
        }
        return earliest;
    }

    private void mark(long version, long earliest) {
        while (!marks.isEmpty() && marks.lastEntry().getValue() >= earliest) {
            marks.pollLastEntry();
        }
        marks.put(version, earliest);
        if (marks.size() > MOST_MARKS) {
            // Every other mark takes over the time of the one before it, which errs on the early side.
            for (Iterator<Map.Entry<Long, Long>> entries = marks.entrySet().iterator(); entries.hasNext(); ) {
                long time = entries.next().getValue();
                if (entries.hasNext()) {
                    entries.remove();
                    entries.next().setValue(time);
                }
            }
        }
    }

    /** The earliest time in the commits that it has seen from a version on. It forgets those before. */
    long earliestFrom(long version) {
        marks.headMap(version).clear();
        return marks.isEmpty() ? EventTime.NONE : marks.firstEntry().getValue();
    }
}
