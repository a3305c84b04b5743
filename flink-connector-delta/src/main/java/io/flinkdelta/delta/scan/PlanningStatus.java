package io.flinkdelta.delta.scan;

import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import org.apache.flink.annotation.Internal;

/**
 * What lies past the position of a scan.
 *
 * @param newestVersion the table's, as far as it is known
 * @param minEventTime a lower bound of the {@link EventTime} in all that is known and not yet planned
 * @param isScanningEventTimes whether another step would learn more of that, even without planning a file
 */
@Internal
public record PlanningStatus(Remaining remaining, long newestVersion, long minEventTime, boolean isScanningEventTimes) {
    /** What another step would find. */
    public enum Remaining {
        FILES,
        /** Nothing, until a poll finds a commit. */
        NOTHING_YET,
        END
    }

    /** Before the first step. */
    public static PlanningStatus unknown(long newestVersion) {
        return new PlanningStatus(Remaining.FILES, newestVersion, EventTimeSpec.UNKNOWN, false);
    }
}
