package io.flinkdelta.delta.scan;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.bind.VersionBinder;
import io.flinkdelta.delta.scan.spec.ScanDeclaration;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * The scan behind a lookup join, which can be moved to the table's newest version.
 *
 * @param planned the scan of the version that planning found
 * @param followsTable whether later versions replace that one
 */
@Internal
public record LookupScan(ScanSpec planned, ScanDeclaration declaration, boolean followsTable) implements Serializable {
    /**
     * Returns the scan of the newest version. Fails if the log no longer belongs to the table of the version that was
     * seen last.
     */
    public ScanSpec refresh(VersionBinding seen) throws IOException {
        if (!followsTable) {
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
        return planned.ofSnapshot(new VersionBinder(planned, declaration).bindSnapshot(log, version));
    }

    private static boolean isOfAnotherTable(DeltaLog log, VersionBinding seen) throws IOException {
        try {
            return !log.snapshot(seen.version()).metadata().id().equals(seen.tableId());
        } catch (DeltaReadException unreadable) {
            if (seen.version() == log.newestVersion()) {
                throw unreadable;
            }
            // Log cleanup has removed the seen version. A lookup keeps nothing from earlier versions, so no row can be
            // wrong.
            return false;
        }
    }
}
