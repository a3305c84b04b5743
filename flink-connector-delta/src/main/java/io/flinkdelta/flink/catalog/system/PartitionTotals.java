package io.flinkdelta.flink.catalog.system;

import io.flinkdelta.delta.actions.AddFile;
import java.time.Instant;
import java.util.Map;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Adds up the files of one partition, for its row in {@code $partitions}. */
final class PartitionTotals {
    private final Map<String, @Nullable String> values;
    private long files;
    private long bytes;
    private long modificationTime = Long.MIN_VALUE;
    private long deletedRows;

    /** Null once a file has had no count. */
    private @Nullable Long rows = 0L;

    PartitionTotals(Map<String, @Nullable String> values) {
        this.values = values;
    }

    void add(AddFile file, @Nullable Long liveRows) {
        files++;
        bytes += file.size();
        modificationTime = Math.max(modificationTime, file.modificationTime());
        deletedRows += file.deletionVector() == null ? 0 : file.deletionVector().cardinality();
        rows = rows == null || liveRows == null ? null : Long.valueOf(rows + liveRows);
    }

    Row toRow() {
        return Row.of(values, files, bytes, Instant.ofEpochMilli(modificationTime), rows, deletedRows);
    }
}
