package io.flinkdelta.source;

import io.flinkdelta.plan.Position;
import io.flinkdelta.split.EventTime;
import io.flinkdelta.split.Split;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The table's one watermark: the highest that any reader's rows have given, but below every row that is still to come.
 * It is worked out anew each time, because a failure brings finished splits back. The coordinator thread owns this.
 */
final class Watermarks {
    private final boolean isChangelog;
    private long seen = Long.MIN_VALUE;

    /** By version, the earliest time of the rows that a changelog's sequencer may still hold. */
    private final NavigableMap<Long, Long> unreleased = new TreeMap<>();

    Watermarks(boolean isChangelog) {
        this.isChangelog = isChangelog;
    }

    void see(long watermark) {
        seen = Math.max(seen, watermark);
    }

    void noteAssigned(Split split) {
        if (isChangelog && !split.isOfSnapshot()) {
            unreleased.merge(split.snapshot().version(), split.earliest(), Math::min);
        }
    }

    /** The sequencer has been restored, with rows of any time from the commits that were begun. */
    void noteRestore(Position position) {
        if (isChangelog && !position.isSnapshot()) {
            unreleased.put(position.isAtRest() ? position.firstUnplanned() - 1 : position.version(), EventTime.UNKNOWN);
        }
    }

    /** Takes the earliest time of the rows that are not emitted yet. */
    long current(long completeVersion, long earliestUnread) {
        unreleased.headMap(completeVersion, true).clear();
        long earliest = unreleased.values().stream().reduce(earliestUnread, Math::min);
        return earliest == EventTime.UNKNOWN ? Long.MIN_VALUE : Math.min(seen, earliest - 1);
    }
}
