package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.delta.actions.DeletionVector;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A data file or change file, with everything that a reader needs from the log.
 *
 * @param path as the log spells it
 * @param partitionValues in the order of {@link ColumnBinding#partitionColumns}
 * @param deletionVector the rows to leave out
 * @param summary set if all live rows pass the filter, and the log has their aggregates. The file is then not opened
 * @param onlyRowsIn if set, only the rows in this vector are read. When a commit replaces a file's vector, the deleted
 *     rows are those in the new vector but not the old, and the restored rows are those in the old but not the new
 * @param minEventTime a lower bound of the rows' event time: see {@link EventTimeSpec}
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
        @Nullable FileSummary summary,
        FileChange change,
        @Nullable DeletionVector onlyRowsIn,
        long minEventTime) {
    public ScanFile {
        partitionValues = List.copyOf(partitionValues);
    }

    /** Returns this file with another selection of its rows. */
    public ScanFile withVectors(@Nullable DeletionVector deleted, @Nullable DeletionVector onlyIn) {
        return new ScanFile(
                path,
                size,
                modificationTime,
                partitionValues,
                deleted,
                baseRowId,
                defaultRowCommitVersion,
                summary,
                change,
                onlyIn,
                minEventTime);
    }
}
