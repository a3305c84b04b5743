package io.flinkdelta.plan;

import io.flinkdelta.split.EventTime;
import org.apache.flink.annotation.Internal;

/**
 * What lies past the position of a scan.
 *
 * @param newestVersion the table's, as far as it is known
 * @param earliest a lower bound of the {@link EventTime} in all that is known and not yet planned
 * @param isScouting whether another step would learn more of that, even without planning a file
 */
@Internal
public record Outlook(Ahead ahead, long newestVersion, long earliest, boolean isScouting) {
    /** What another step would find. */
    public enum Ahead {
        FILES,
        /** Nothing, until a poll finds a commit. */
        NOTHING_YET,
        END
    }

    /** Before the first step. */
    public static Outlook unknown(long newestVersion) {
        return new Outlook(Ahead.FILES, newestVersion, EventTime.UNKNOWN, false);
    }
}
