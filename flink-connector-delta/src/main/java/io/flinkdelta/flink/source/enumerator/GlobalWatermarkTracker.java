package io.flinkdelta.flink.source.enumerator;

import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Computes the one watermark of the whole source: the highest that any reader has generated, but below every row that
 * is still to come. It is recomputed each time, because a failover returns splits that were already finished. The
 * coordinator thread owns this.
 */
final class GlobalWatermarkTracker {
    private final boolean isChangelog;
    private long seen = Long.MIN_VALUE;

    /** For each version, the minimum event time of the rows that the changelog's operator may still be buffering. */
    private final NavigableMap<Long, Long> bufferedMinTimes = new TreeMap<>();

    GlobalWatermarkTracker(boolean isChangelog) {
        this.isChangelog = isChangelog;
    }

    void onReaderWatermark(long watermark) {
        seen = Math.max(seen, watermark);
    }

    void onAssigned(DeltaSourceSplit split) {
        if (isChangelog && !split.isOfSnapshot()) {
            split.slices()
                    .forEach(file -> bufferedMinTimes.merge(
                            file.version().version(), file.slice().file().minEventTime(), Math::min));
        }
    }

    /** After a restore, the changelog's operator may hold rows of any time from the commits that were started. */
    void onRestore(ScanPosition position) {
        if (isChangelog && !position.isSnapshot()) {
            bufferedMinTimes.put(
                    position.isBetweenCommits() ? position.firstUnplannedVersion() - 1 : position.version(),
                    EventTimeSpec.UNKNOWN);
        }
    }

    /** Returns the watermark, given the minimum event time of all rows that readers have not emitted yet. */
    long current(long completeVersion, long earliestUnread) {
        bufferedMinTimes.headMap(completeVersion, true).clear();
        long earliest = bufferedMinTimes.values().stream().reduce(earliestUnread, Math::min);
        return earliest == EventTimeSpec.UNKNOWN ? Long.MIN_VALUE : Math.min(seen, earliest - 1);
    }
}
