package io.flinkdelta.split;

import io.flinkdelta.model.Constant;
import io.flinkdelta.model.DeletionVector;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A live file, with all that a reader needs to know of it from the log.
 *
 * @param path as the log spells it
 * @param partitionValues by position in {@link Binding#partitionColumns}
 * @param countedRows its live rows, if they all pass the filter and their number is all that is asked. It is then not opened.
 */
@Internal
public record DataFile(
        String path,
        long size,
        long modificationTime,
        List<Constant> partitionValues,
        @Nullable DeletionVector deletionVector,
        @Nullable Long baseRowId,
        @Nullable Long defaultRowCommitVersion,
        @Nullable Long countedRows) {

    public DataFile {
        partitionValues = List.copyOf(partitionValues);
    }
}
