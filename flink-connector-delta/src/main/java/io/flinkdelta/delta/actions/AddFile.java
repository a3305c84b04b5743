package io.flinkdelta.delta.actions;

import io.flinkdelta.common.error.FormatException;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The {@code add} action.
 *
 * @param path a URI, relative to the table or absolute, as the log spells it
 * @param partitionValues by physical column name. A NULL is absent, null or empty. The map is null if the
 *     log lacks it or it was not asked for.
 * @param dataChange whether its rows are new in its commit, and not just moved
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
