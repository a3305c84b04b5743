package io.flinkdelta.read;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.filter.Filter;
import io.flinkdelta.filter.Skipper;
import io.flinkdelta.filter.Verdict;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.View;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.Field;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.Binding.FromFile;
import io.flinkdelta.split.Binding.FromPartition;
import io.flinkdelta.split.Binding.Output;
import io.flinkdelta.vector.ValueVector;
import io.flinkdelta.vector.Vector;
import java.util.List;
import java.util.Set;

/** Judges one row of a batch by the filter, while some of its values are unknown. Owned by one thread. */
final class RowJudge implements AutoCloseable {
    private final Skipper skipper;

    /** It judges alike whether or not the scan may skip. */
    RowJudge(Filter filter) {
        skipper = new Skipper(filter.condition(), true);
    }

    /** Takes a batch whose filter columns are decoded, and the positions of the file columns that may hold anything. */
    Verdict judge(Batch batch, int slot, List<Constant> partitionValues, Set<Integer> unknownColumns) {
        Binding binding = batch.binding();
        Bounds[] bounds = new Bounds[batch.filterInputs.length];
        int firstInput = binding.outputs().size() - bounds.length;
        for (int i = 0; i < bounds.length; i++) {
            Output input = binding.outputs().get(firstInput + i);
            bounds[i] = Bounds.UNKNOWN;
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
        return skipper.judge(bounds);
    }

    private static Bounds boundsOf(Vector vector, int slot, ColumnType type) {
        if (vector.isNull(slot)) {
            return Bounds.ALL_NULL;
        }
        ColumnType held = type instanceof View view ? view.type() : type;
        return vector instanceof ValueVector values && held instanceof Primitive scalar && !scalar.hasNanos()
                ? Bounds.exactly(scalar, values.getConstant(slot, scalar))
                : Bounds.NO_NULLS;
    }

    @Override
    public void close() {
        skipper.close();
    }
}
