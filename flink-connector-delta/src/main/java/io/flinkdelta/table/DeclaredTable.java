package io.flinkdelta.table;

import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.storage.Location;
import org.apache.flink.table.types.logical.RowType;

/**
 * A table as one reference to it declares it, before any version is chosen.
 *
 * @param isFromCatalog whether the columns are a catalog's, which may be those of a later version than the options name
 */
record DeclaredTable(
        Location location, ScanOptions options, RowType columns, boolean isStreamingRuntime, boolean isFromCatalog) {
    DeltaLog newLog() {
        return new DeltaLog(location, options.useChecksums());
    }
}
