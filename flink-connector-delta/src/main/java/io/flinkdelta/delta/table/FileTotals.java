package io.flinkdelta.delta.table;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The live files of a version, added up.
 *
 * @param rows without the deleted ones; null unless every file's number is known
 */
@Internal
public record FileTotals(long files, long bytes, @Nullable Long rows) {
    public static final FileTotals NONE = new FileTotals(0, 0, 0L);

    public FileTotals plus(long fileBytes, @Nullable Long fileRows) {
        return new FileTotals(files + 1, bytes + fileBytes, rows == null || fileRows == null ? null : rows + fileRows);
    }
}
