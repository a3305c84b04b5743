package io.flinkdelta.flink.table.pushdown;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.vector.RowView;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.flink.source.enumerator.DynamicFilterDecoder;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.DynamicFilteringInfo;
import org.apache.flink.table.connector.source.DynamicFilteringEvent;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/**
 * Prunes partitions by the keys that Flink collects from the other side of a join.
 *
 * @param positions the positions of the join's columns among the binding's partition columns, in the order of the keys
 * @param types the types of those columns
 */
@Internal
public record DynamicPartitionFilter(List<Integer> positions, List<Primitive> types) implements DynamicFilterDecoder {

    /** Flink compares keys by Java's equality, which differs from SQL's for floats and bytes. */
    public static boolean supports(LogicalType column) {
        return !column.isAnyOf(LogicalTypeFamily.APPROXIMATE_NUMERIC, LogicalTypeFamily.BINARY_STRING);
    }

    /** Returns null unless each of the named columns is read from the partition values. */
    public static @Nullable DynamicPartitionFilter of(List<String> columns, ColumnBinding binding) {
        List<String> names = binding.partitionColumns().stream()
                .map(column -> column.field().name())
                .toList();
        if (columns.isEmpty() || !names.containsAll(columns)) {
            return null;
        }
        List<Integer> positions = columns.stream().map(names::indexOf).toList();
        return new DynamicPartitionFilter(
                positions,
                positions.stream()
                        .map(position ->
                                binding.partitionColumns().get(position).type())
                        .toList());
    }

    @Override
    public JoinKeyFilter decode(DynamicFilteringInfo sent) {
        if (!(sent instanceof DynamicFilteringEvent event)
                || !fits(event.getData().getRowType().getChildren())) {
            return JoinKeyFilter.ANY;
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

    /** Whether the keys have the partition columns' types. Flink looks keys up in the other side's types. */
    private boolean fits(List<LogicalType> keys) {
        return keys.size() == types.size()
                && IntStream.range(0, keys.size()).allMatch(i -> {
                    Primitive key = FlinkTypes.primitive(keys.get(i));
                    return key != null
                            && key.kind() == types.get(i).kind()
                            && (!key.is(TypeKind.DECIMAL) || key.equals(types.get(i)));
                });
    }
}
