package io.flinkdelta.delta.table;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The totals of a version's live files.
 *
 * @param rows the number of rows that are not deleted, or null if any file's count is unknown
 */
@Internal
public record FileTotals(long files, long bytes, @Nullable Long rows) {
    public static final FileTotals NONE = new FileTotals(0, 0, 0L);

    public FileTotals plus(long fileBytes, @Nullable Long fileRows) {
        return new FileTotals(files + 1, bytes + fileBytes, rows == null || fileRows == null ? null : rows + fileRows);
    }
}
