package io.flinkdelta.delta.log.stats;

import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.delta.actions.AddFile;
import java.util.Collections;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What the log tells of a data file.
 *
 * @param rows deleted ones included
 * @param columns for each of those that were asked for
 */
@Internal
public record FileStatistics(@Nullable Long rows, List<ColumnBounds> columns) {
    public static FileStatistics unknown(int columns) {
        return new FileStatistics(null, Collections.nCopies(columns, ColumnBounds.UNKNOWN));
    }

    /** The rows that the file's deletion vector leaves, or null if the log does not tell. */
    public @Nullable Long liveRows(AddFile file) {
        return liveRows(
                file.deletionVector() == null ? 0 : file.deletionVector().cardinality());
    }

    public @Nullable Long liveRows(long deleted) {
        return rows == null || rows < deleted ? null : rows - deleted;
    }
}
