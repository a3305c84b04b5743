package io.flinkdelta.flink.table.pushdown;

import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.delta.scan.ResolvedTable;
import io.flinkdelta.delta.scan.spec.FileAggregate;
import io.flinkdelta.flink.internals.PlannerClasses;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.expressions.AggregateExpression;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/**
 * A local aggregate that the scan computes for each file. Its row has the grouping keys, and then the result of each
 * call.
 *
 * @param columns the path in the DDL of each field's column. It is empty for COUNT(*)
 */
@Internal
public record PushedAggregates(List<FileAggregate> functions, List<List<Integer>> columns) {
    public static final PushedAggregates NONE = new PushedAggregates(List.of(), List.of());

    /**
     * Returns null if the scan cannot compute the aggregate. The keys and the arguments are positions in the
     * projection.
     */
    public static @Nullable PushedAggregates of(
            int[] keys, List<AggregateExpression> calls, List<List<Integer>> projection, ResolvedTable table) {
        List<FileAggregate> functions = new ArrayList<>();
        List<List<Integer>> columns = new ArrayList<>();
        for (int key : keys) {
            if (key >= projection.size() || !isConstant(projection.get(key), table)) {
                return null;
            }
            functions.add(FileAggregate.PARTITION_VALUE);
            columns.add(projection.get(key));
        }
        for (AggregateExpression call : calls) {
            List<Integer> column = argumentOf(call, projection);
            FileAggregate function = column == null ? null : functionOf(call, column, table);
            if (column == null || function == null) {
                return null;
            }
            functions.add(function);
            columns.add(column);
        }
        // COUNT(*) has no argument, and for MIN and MAX Flink itself checks that a projection has only columns.
        boolean dependsOnRule = keys.length > 0 || functions.stream().anyMatch(FileAggregate::isOfValues);
        return dependsOnRule && !PlannerClasses.aggregatesColumnsDirectly()
                ? null
                : new PushedAggregates(functions, columns);
    }

    /** Returns null for a metadata column. */
    private static @Nullable List<Integer> argumentOf(AggregateExpression call, List<List<Integer>> projection) {
        if (call.getArgs().isEmpty()) {
            return List.of();
        }
        int position = call.getArgs().get(0).getFieldIndex();
        return position < projection.size() ? projection.get(position) : null;
    }

    private static @Nullable FileAggregate functionOf(
            AggregateExpression call, List<Integer> column, ResolvedTable table) {
        boolean isMin = PlannerClasses.isMin(call);
        if (column.isEmpty()) {
            return PlannerClasses.isCountStar(call) ? FileAggregate.COUNT_ROWS : null;
        } else if (PlannerClasses.isCount(call)) {
            return FileAggregate.COUNT;
        } else if (!isMin && !PlannerClasses.isMax(call)) {
            return null;
        } else if (isConstant(column, table)) {
            return FileAggregate.PARTITION_VALUE;
        }
        // Writers round or truncate the statistics of every other type.
        LogicalType type = FlinkTypes.typeAt(table.columns(), column);
        boolean isExact = type.is(LogicalTypeFamily.INTEGER_NUMERIC) || type.is(LogicalTypeRoot.DATE);
        return !isExact ? null : isMin ? FileAggregate.MIN : FileAggregate.MAX;
    }

    /** This needs a single snapshot, because another version may be partitioned differently. */
    private static boolean isConstant(List<Integer> column, ResolvedTable table) {
        return table.isOneSnapshot() && table.isPartitionColumn(column);
    }

    /** Whether a version still has the partition columns that the aggregate relies on. */
    public boolean fits(ResolvedTable table) {
        return IntStream.range(0, functions.size())
                .allMatch(i ->
                        functions.get(i) != FileAggregate.PARTITION_VALUE || table.isPartitionColumn(columns.get(i)));
    }
}
