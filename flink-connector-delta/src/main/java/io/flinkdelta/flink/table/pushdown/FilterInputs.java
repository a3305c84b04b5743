package io.flinkdelta.flink.table.pushdown;

import io.flinkdelta.common.types.FlinkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.NestedFieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Numbers the columns and nested fields that filters refer to. */
final class FilterInputs {
    private final RowType ddl;
    private final List<List<Integer>> projection;
    private final List<List<Integer>> paths = new ArrayList<>();

    /** The positions in Flink's column references are relative to the given projection. */
    FilterInputs(RowType ddl, List<List<Integer>> projection) {
        this.ddl = ddl;
        this.projection = projection;
    }

    /**
     * Whether a condition refers to a metadata column. The source cannot accept such a condition: when the planner
     * merges two scans, it pushes their filter before it says which metadata they read.
     */
    boolean readsMetadata(ResolvedExpression condition) {
        return ExpressionTrees.descendants(condition).stream()
                .filter(ExpressionTrees::isColumn)
                .anyMatch(column -> positions(column)[0] >= projection.size());
    }

    /** The inputs that a condition refers to, each once. */
    List<Integer> findAll(ResolvedExpression condition) {
        return ExpressionTrees.descendants(condition).stream()
                .filter(ExpressionTrees::isColumn)
                .map(this::find)
                .distinct()
                .toList();
    }

    private static int[] positions(ResolvedExpression column) {
        return column instanceof FieldReferenceExpression whole
                ? new int[] {whole.getFieldIndex()}
                : ((NestedFieldReferenceExpression) column).getFieldIndices();
    }

    /**
     * Returns the input number for a reference to a physical column or a nested field. A new reference gets the next
     * number.
     */
    int find(ResolvedExpression column) {
        int[] positions = positions(column);
        List<Integer> path = Stream.concat(
                        projection.get(positions[0]).stream(),
                        IntStream.of(positions).skip(1).boxed())
                .toList();
        if (!paths.contains(path)) {
            paths.add(path);
        }
        return paths.indexOf(path);
    }

    /** Returns an input's type. It is always nullable, because an enclosing ROW may be NULL. */
    LogicalType type(int input) {
        return FlinkTypes.typeAt(ddl, paths.get(input)).copy(true);
    }

    /** Each input as a path of positions in the DDL. */
    List<List<Integer>> paths() {
        return List.copyOf(paths);
    }
}
