package io.flinkdelta.delta.scan;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/**
 * One version of a table, with the log that it was loaded from. The catalog and the system tables read this instead of
 * data files.
 */
@Internal
public record TableSnapshot(DeltaTable table, DeltaLog log, Snapshot snapshot) {
    public static TableSnapshot load(DeltaTable table, long version) throws IOException {
        DeltaLog log = new DeltaLog(table);
        return new TableSnapshot(table, log, log.snapshot(version));
    }
}
