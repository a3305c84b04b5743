package io.flinkdelta.lookup;

import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.plan.Rebinder;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Declaration;
import io.flinkdelta.split.ScanSpec;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * Finds the version of a table that a lookup is to see.
 *
 * @param planned the scan of the version that planning found
 * @param follows whether later versions take its place
 */
@Internal
public record Versions(ScanSpec planned, Declaration declaration, boolean follows) implements Serializable {
    /** The scan of the newest version. Takes one that has been seen, and fails if the log is no longer its table's. */
    public ScanSpec after(BoundVersion seen) throws IOException {
        if (!follows) {
            return planned;
        }
        DeltaLog log = new DeltaLog(planned.table());
        long version = log.newestVersion();
        if (version < seen.version() || isOfAnotherTable(log, seen)) {
            throw planned.table()
                    .error(
                            ("The lookup has seen version %d of table id %s, which the log no longer has: the table was dropped"
                                            + " and created again, or put back from a backup. Submit the job again.")
                                    .formatted(seen.version(), seen.tableId()));
        } else if (version == seen.version()) {
            return planned.ofSnapshot(seen);
        }
        return planned.ofSnapshot(new Rebinder(planned, declaration).bindSnapshot(log, version));
    }

    private static boolean isOfAnotherTable(DeltaLog log, BoundVersion seen) throws IOException {
        try {
            return !log.snapshot(seen.version()).metadata().id().equals(seen.tableId());
        } catch (DeltaReadException unreadable) {
            if (seen.version() == log.newestVersion()) {
                throw unreadable;
            }
            // Log cleanup has passed it. Nothing is carried over from it, so no row can be wrong.
            return false;
        }
    }
}
