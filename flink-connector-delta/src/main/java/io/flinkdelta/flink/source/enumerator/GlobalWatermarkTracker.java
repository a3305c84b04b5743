package io.flinkdelta.flink.source.enumerator;

import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The table's one watermark: the highest that any reader's rows have given, but below every row that is still to come.
 * It is worked out anew each time, because a failure brings finished splits back. The coordinator thread owns this.
 */
final class GlobalWatermarkTracker {
    private final boolean isChangelog;
    private long seen = Long.MIN_VALUE;

    /** By version, the earliest time of the rows that a changelog's sequencer may still hold. */
    private final NavigableMap<Long, Long> bufferedMinTimes = new TreeMap<>();

    GlobalWatermarkTracker(boolean isChangelog) {
        this.isChangelog = isChangelog;
    }

    void onReaderWatermark(long watermark) {
        seen = Math.max(seen, watermark);
    }

    void onAssigned(DeltaSourceSplit split) {
        if (isChangelog && !split.isOfSnapshot()) {
            bufferedMinTimes.merge(split.snapshot().version(), split.minEventTime(), Math::min);
        }
    }

    /** The sequencer has been restored, with rows of any time from the commits that were begun. */
    void onRestore(ScanPosition position) {
        if (isChangelog && !position.isSnapshot()) {
            bufferedMinTimes.put(
                    position.isBetweenCommits() ? position.firstUnplannedVersion() - 1 : position.version(),
                    EventTimeSpec.UNKNOWN);
        }
    }

    /** Takes the earliest time of the rows that are not emitted yet. */
    long current(long completeVersion, long earliestUnread) {
        bufferedMinTimes.headMap(completeVersion, true).clear();
        long earliest = bufferedMinTimes.values().stream().reduce(earliestUnread, Math::min);
        return earliest == EventTimeSpec.UNKNOWN ? Long.MIN_VALUE : Math.min(seen, earliest - 1);
    }
}
