package io.flinkdelta.delta.scan.read;

import io.flinkdelta.common.expr.BoundsEvaluator;
import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.expr.FilterMatch;
import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromFile;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromPartition;
import io.flinkdelta.delta.scan.spec.ColumnBinding.Output;
import java.util.List;
import java.util.Set;

/** Evaluates the filter on one row of a batch, while some of the row's values are unknown. Owned by one thread. */
final class PartialRowEvaluator implements AutoCloseable {
    private final BoundsEvaluator evaluator;

    /** The result does not depend on the scan's skipping options. */
    PartialRowEvaluator(ScanFilter filter) {
        evaluator = new BoundsEvaluator(filter.condition(), true);
    }

    /**
     * The batch's filter columns must be decoded. The values of the file columns in {@code unknownColumns} are ignored.
     */
    FilterMatch evaluate(RowBatch batch, int slot, List<Constant> partitionValues, Set<Integer> unknownColumns) {
        ColumnBinding binding = batch.binding();
        ColumnBounds[] bounds = new ColumnBounds[batch.filterInputs.length];
        int firstInput = binding.outputs().size() - bounds.length;
        for (int i = 0; i < bounds.length; i++) {
            Output input = binding.outputs().get(firstInput + i);
            bounds[i] = ColumnBounds.UNKNOWN;
            if (input instanceof FromPartition partition) {
                bounds[i] = binding.boundsOf(partition, partitionValues);
            } else if (input instanceof FromFile file
                    && batch.isFiltered[file.path().get(0)]
                    && !unknownColumns.contains(file.path().get(0))) {
                List<Field> fields = binding.fieldsTo(file);
                bounds[i] = boundsOf(
                        batch.filterInputs[i],
                        slot,
                        fields.get(fields.size() - 1).type());
            }
        }
        return evaluator.evaluate(bounds);
    }

    private static ColumnBounds boundsOf(Vector vector, int slot, ColumnType type) {
        if (vector.isNull(slot)) {
            return ColumnBounds.ALL_NULL;
        }
        ColumnType held = type instanceof VariantProjection projection ? projection.type() : type;
        return vector instanceof ValueVector values && held instanceof Primitive scalar && !scalar.hasNanos()
                ? ColumnBounds.exactly(scalar, values.getConstant(slot, scalar))
                : ColumnBounds.NO_NULLS;
    }

    @Override
    public void close() {
        evaluator.close();
    }
}
