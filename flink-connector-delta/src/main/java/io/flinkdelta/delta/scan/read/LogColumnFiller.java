package io.flinkdelta.delta.scan.read;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromMetadata;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromPartition;
import io.flinkdelta.delta.scan.spec.ColumnBinding.Output;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills the outputs that come from the log and not from a data file. */
record LogColumnFiller(DeltaTable table, VersionBinding snapshot, ScanFile file) {
    void fillPartitions(RowBatch batch) {
        List<Output> outputs = snapshot.binding().outputs();
        for (int i = 0; i < outputs.size(); i++) {
            if (outputs.get(i) instanceof FromPartition partition) {
                ((ValueVector) batch.outputs[i])
                        .setConstant(file.partitionValues().get(partition.position()));
            }
        }
    }

    /** Fills the metadata columns. Call it after the file's columns have been read. */
    void fillMetadata(RowBatch batch) {
        List<Output> outputs = snapshot.binding().outputs();
        for (int i = 0; i < outputs.size(); i++) {
            // A change file has its own column of change types.
            if (outputs.get(i) instanceof FromMetadata metadata
                    && !(metadata.column() == MetadataColumn.CHANGE_TYPE && file.change() == FileChange.RECORDED)) {
                fill(metadata, (ValueVector) batch.outputs[i], batch);
            }
        }
    }

    private void fill(FromMetadata output, ValueVector into, RowBatch batch) {
        switch (output.column()) {
            case FILE_PATH ->
                into.setConstant(Constant.utf8(table.root().resolve(file.path()).toUriString()));
            case FILE_NAME ->
                into.setConstant(Constant.utf8(table.root().resolve(file.path()).name()));
            case FILE_SIZE -> into.setConstant(new Constant.OfLong(file.size()));
            case FILE_MODIFICATION_TIME -> into.setConstant(timestamp(file.modificationTime()));
            case COMMIT_VERSION -> into.setConstant(new Constant.OfLong(snapshot.version()));
            case COMMIT_TIMESTAMP -> into.setConstant(timestamp(requireNonNull(snapshot.commitTime())));
            case CHANGE_TYPE ->
                into.setConstant(Constant.utf8(file.change() == FileChange.DELETE ? "delete" : "insert"));
            case ROW_INDEX -> sequence(into, 0, 1, batch);
            case ROW_ID -> sequence(into, tracked(file.baseRowId(), "baseRowId"), 1, batch);
            case ROW_COMMIT_VERSION ->
                sequence(into, tracked(file.defaultRowCommitVersion(), "defaultRowCommitVersion"), 0, batch);
        }
        if (output.materialized() != null) {
            LongVector materialized = (LongVector) batch.fileColumns.child(output.materialized());
            long[] values = ((LongVector) into).values();
            for (int i = 0; i < batch.size(); i++) {
                if (!materialized.isNull(i)) {
                    values[i] = materialized.get(i);
                }
            }
        }
    }

    private static Constant timestamp(long millis) {
        return new Constant.OfLong(millis * Micros.PER_MILLI);
    }

    private static void sequence(ValueVector into, long first, int step, RowBatch batch) {
        into.reserve(batch.size());
        into.setNoNulls();
        long[] values = ((LongVector) into).values();
        for (int i = 0; i < batch.size(); i++) {
            values[i] = first + batch.rowIndex(i) * step;
        }
    }

    private long tracked(@Nullable Long value, String field) {
        if (value == null) {
            throw table.error(
                    "Row tracking is on, but the log has no %s for %s. Backfill the row ids, or leave the column out."
                            .formatted(field, describe()));
        }
        return value;
    }

    /** Describes the file for errors. */
    String describe() {
        return (file.change() == FileChange.RECORDED ? "the change file " : "the data file ") + file.path()
                + " of version " + snapshot.version();
    }
}
