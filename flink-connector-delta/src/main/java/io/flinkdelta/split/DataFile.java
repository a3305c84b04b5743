package io.flinkdelta.split;

import io.flinkdelta.model.Constant;
import io.flinkdelta.model.DeletionVector;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A file, with all that a reader needs to know of it from the log.
 *
 * @param path as the log spells it
 * @param partitionValues by position in {@link Binding#partitionColumns}
 * @param deletionVector rows that are left out
 * @param countedRows its live rows, if they all pass the filter and their number is all that is asked. It is then not opened.
 * @param within if it is set, only the rows in this vector are read. So a commit that swaps one vector for another
 *     deletes the rows within the new one less the old, and inserts those within the old one less the new.
 * @param earliest a lower bound of its rows' {@link EventTime}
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
        @Nullable Long countedRows,
        Change change,
        @Nullable DeletionVector within,
        long earliest) {

    public DataFile {
        partitionValues = List.copyOf(partitionValues);
    }
}
