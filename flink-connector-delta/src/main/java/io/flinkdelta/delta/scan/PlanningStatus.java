package io.flinkdelta.delta.scan;

import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import org.apache.flink.annotation.Internal;

/**
 * What remains to be planned after a scan's position.
 *
 * @param newestVersion the newest version that is known
 * @param minEventTime a lower bound of the event time in all known files that are not planned yet
 * @param isScanningEventTimes whether another step would refine that bound, even if it planned no file
 */
@Internal
public record PlanningStatus(Remaining remaining, long newestVersion, long minEventTime, boolean isScanningEventTimes) {
    /** What another step would find. */
    public enum Remaining {
        FILES,
        /** Nothing remains until a poll finds a new commit. */
        NOTHING_YET,
        END
    }

    /** The status before the first step. */
    public static PlanningStatus unknown(long newestVersion) {
        return new PlanningStatus(Remaining.FILES, newestVersion, EventTimeSpec.UNKNOWN, false);
    }
}
