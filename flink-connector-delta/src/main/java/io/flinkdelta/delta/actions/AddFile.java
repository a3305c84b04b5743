package io.flinkdelta.delta.actions;

import io.flinkdelta.common.error.FormatException;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The {@code add} action.
 *
 * @param path a URI as the log spells it, either relative to the table or absolute
 * @param partitionValues keyed by physical column name. A NULL value is absent, null or empty. The map itself is null
 *     if the log lacks it or it was not requested
 * @param dataChange false if the commit only moved the file's rows, as OPTIMIZE does
 */
@Internal
public record AddFile(
        String path,
        @Nullable Map<String, @Nullable String> partitionValues,
        long size,
        long modificationTime,
        @Nullable DeletionVector deletionVector,
        @Nullable Long baseRowId,
        @Nullable Long defaultRowCommitVersion,
        boolean dataChange)
        implements Action {

    public AddFile {
        if (path.isEmpty()) {
            throw new FormatException("an add action has no path");
        }
        if (size < 0) {
            throw new FormatException("the add action of " + path + " has no valid size");
        }
    }
}
