package io.flinkdelta.delta.log.stats;

import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.delta.actions.AddFile;
import java.util.Collections;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The log's statistics for one data file.
 *
 * @param rows the number of rows, including deleted ones
 * @param columns the bounds of each requested column
 * @param hasTightBounds whether the writer says that the minimum and the maximum are values of live rows
 */
@Internal
public record FileStatistics(@Nullable Long rows, List<ColumnBounds> columns, boolean hasTightBounds) {
    public static FileStatistics unknown(int columns) {
        return new FileStatistics(null, Collections.nCopies(columns, ColumnBounds.UNKNOWN), false);
    }

    /** Returns the number of rows that are not deleted, or null if the log does not have it. */
    public @Nullable Long liveRows(AddFile file) {
        return liveRows(
                file.deletionVector() == null ? 0 : file.deletionVector().cardinality());
    }

    public @Nullable Long liveRows(long deleted) {
        return rows == null || rows < deleted ? null : rows - deleted;
    }
}
