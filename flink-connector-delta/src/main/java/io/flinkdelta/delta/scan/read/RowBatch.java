package io.flinkdelta.delta.scan.read;

import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.RowView;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromFile;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromMetadata;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromPartition;
import io.flinkdelta.delta.scan.spec.ColumnBinding.Output;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * A batch of rows from one file, with the outputs of a binding. The fetching thread fills it, the task thread reads it,
 * and then it is reused.
 */
@Internal
public final class RowBatch {
    private final ColumnBinding binding;
    private final RowView view;
    final StructVector fileColumns;
    final Vector[] outputs;

    /** The fields of the produced row. They are the first outputs, unless aggregates have replaced them. */
    final Vector[] emitted;

    final Vector[] filterInputs;
    final RetractionFlags changes = new RetractionFlags();

    /** For each file column, whether the filter reads it. */
    final boolean[] isFiltered;

    final boolean[] isEmitted;
    final @Nullable NotNullCheck[] notNullChecks;

    private int size;

    /**
     * The index in the file of the batch's first row before filtering. {@link #offsets} has each remaining row's
     * distance from it.
     */
    private long firstRowIndex;

    private int[] offsets = new int[0];
    private boolean hasGaps;

    public RowBatch(ColumnBinding binding, ScanFilter filter) {
        this.binding = binding;
        fileColumns = new StructVector(binding.fileColumns());
        outputs = binding.outputs().stream().map(this::vectorOf).toArray(Vector[]::new);
        int width = outputs.length - filter.inputs();
        emitted = Arrays.copyOf(outputs, width);
        view = new RowView(emitted);
        filterInputs = Arrays.copyOfRange(outputs, width, outputs.length);
        isEmitted = columnsOf(0, width);
        isFiltered = columnsOf(width, width + filter.rowInputs());
        notNullChecks = new NotNullCheck[isEmitted.length];
        NotNullCheck.below("", binding.fileColumns()).forEach(check -> notNullChecks[check.position()] = check);
    }

    private boolean[] columnsOf(int firstOutput, int end) {
        boolean[] isUsed = new boolean[binding.fileColumns().fields().size()];
        for (Output output : binding.outputs().subList(firstOutput, end)) {
            if (output instanceof FromFile file) {
                isUsed[file.path().get(0)] = true;
            } else if (output instanceof FromMetadata metadata && metadata.materialized() != null) {
                isUsed[metadata.materialized()] = true;
            }
        }
        return isUsed;
    }

    private Vector vectorOf(Output output) {
        if (output instanceof FromPartition partition) {
            return ValueVector.of(
                    binding.partitionColumns().get(partition.position()).type());
        } else if (output instanceof FromMetadata metadata) {
            return metadata.column() == MetadataColumn.CHANGE_TYPE && metadata.materialized() != null
                    ? fileColumns.child(metadata.materialized())
                    : ValueVector.of(metadata.column().type());
        } else if (output instanceof ColumnBinding.RowCount) {
            return new LongVector();
        }
        Vector vector = fileColumns;
        for (int position : ((FromFile) output).path()) {
            vector = ((StructVector) vector).child(position);
        }
        return vector;
    }

    public ColumnBinding binding() {
        return binding;
    }

    public int size() {
        return size;
    }

    /** Returns the nth row. The same object is returned by every call, so it is valid only until the next. */
    public RowData row(int n) {
        view.moveTo(n);
        return view;
    }

    /** Returns the vector of each field of the produced row. */
    public List<Vector> columns() {
        return List.of(emitted);
    }

    public boolean isRetraction(int n) {
        return changes.isRetraction(n);
    }

    /** The physical position of the nth row in its file. */
    public long rowIndex(int n) {
        return firstRowIndex + (hasGaps ? offsets[n] : n);
    }

    /** Resets the batch to a range of consecutive rows. */
    void moveTo(long first, int rows) {
        firstRowIndex = first;
        size = rows;
        hasGaps = false;
    }

    /** Keeps the rows at the given ascending positions. It updates the row indexes, but not the vectors. */
    void retain(int[] positions, int count) {
        if (offsets.length < count) {
            offsets = new int[size];
        }
        if (hasGaps) {
            for (int i = 0; i < count; i++) {
                offsets[i] = offsets[positions[i]];
            }
        } else {
            System.arraycopy(positions, 0, offsets, 0, count);
        }
        size = count;
        hasGaps = true;
    }
}
