package io.flinkdelta.table;

import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.Kind;
import io.flinkdelta.plan.FlinkTypes;
import io.flinkdelta.plan.JoinKeys;
import io.flinkdelta.source.JoinPruning;
import io.flinkdelta.split.Binding;
import io.flinkdelta.vector.RowView;
import io.flinkdelta.vector.ValueVector;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.DynamicFilteringInfo;
import org.apache.flink.table.connector.source.DynamicFilteringEvent;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/**
 * Dynamic partition pruning: the partition columns that a join's keys are compared with.
 *
 * @param positions among the binding's partition columns, in the order of the keys
 * @param types theirs
 */
record PartitionJoin(List<Integer> positions, List<Primitive> types) implements JoinPruning {

    /** Flink looks keys up by Java's equality, which is not SQL's for floats and bytes. */
    static boolean supports(LogicalType column) {
        return !column.isAnyOf(LogicalTypeFamily.APPROXIMATE_NUMERIC, LogicalTypeFamily.BINARY_STRING);
    }

    /** Returns null unless each of the named columns is read from the partition values. */
    static @Nullable PartitionJoin of(List<String> columns, Binding binding) {
        List<String> names = binding.partitionColumns().stream()
                .map(column -> column.field().name())
                .toList();
        if (columns.isEmpty() || !names.containsAll(columns)) {
            return null;
        }
        List<Integer> positions = columns.stream().map(names::indexOf).toList();
        return new PartitionJoin(
                positions,
                positions.stream()
                        .map(position ->
                                binding.partitionColumns().get(position).type())
                        .toList());
    }

    @Override
    public JoinKeys keysOf(DynamicFilteringInfo sent) {
        if (!(sent instanceof DynamicFilteringEvent event)
                || !fits(event.getData().getRowType().getChildren())) {
            return JoinKeys.ANY;
        }
        ValueVector[] key = types.stream().map(ValueVector::of).toArray(ValueVector[]::new);
        RowView row = new RowView(key);
        return partition -> {
            for (int i = 0; i < key.length; i++) {
                key[i].setConstant(partition.get(positions.get(i)));
            }
            return event.getData().contains(row);
        };
    }

    /** The keys are looked up in the other side's types. */
    private boolean fits(List<LogicalType> keys) {
        return keys.size() == types.size()
                && IntStream.range(0, keys.size()).allMatch(i -> {
                    Primitive key = FlinkTypes.primitive(keys.get(i));
                    return key != null
                            && key.kind() == types.get(i).kind()
                            && (!key.is(Kind.DECIMAL) || key.equals(types.get(i)));
                });
    }
}
