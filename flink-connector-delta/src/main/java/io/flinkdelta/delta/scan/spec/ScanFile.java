package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.delta.actions.DeletionVector;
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
 * @param onlyRowsIn if it is set, only the rows in this vector are read. So a commit that swaps one vector for another
 *     deletes the rows within the new one less the old, and inserts those within the old one less the new.
 * @param minEventTime a lower bound of its rows' {@link EventTime}
 */
@Internal
public record ScanFile(
        String path,
        long size,
        long modificationTime,
        List<Constant> partitionValues,
        @Nullable DeletionVector deletionVector,
        @Nullable Long baseRowId,
        @Nullable Long defaultRowCommitVersion,
        @Nullable Long countedRows,
        FileChange change,
        @Nullable DeletionVector onlyRowsIn,
        long minEventTime) {

    public ScanFile {
        partitionValues = List.copyOf(partitionValues);
    }
}
