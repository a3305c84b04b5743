package io.flinkdelta.flink.table.pushdown;

import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.delta.scan.spec.VariantExtraction;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    private final ZoneId sessionZone;
    private final List<List<Integer>> paths = new ArrayList<>();

    /** The calls that are read like columns, with their result types. Their positions follow the DDL's. */
    private final Map<VariantExtraction, LogicalType> extractions = new LinkedHashMap<>();

    /** The positions in Flink's column references are relative to the given projection. */
    FilterInputs(RowType ddl, List<List<Integer>> projection, ZoneId sessionZone) {
        this.sessionZone = sessionZone;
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

    /** Whether a condition refers to nothing but these columns of the DDL. */
    boolean readsOnly(List<Integer> columns, ResolvedExpression condition) {
        return !readsMetadata(condition)
                && findAll(condition).stream()
                        .allMatch(input -> columns.contains(paths.get(input).get(0)));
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
        VariantCall call = VariantCall.of(column);
        if (call != null) {
            return positions(call.column());
        }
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
        VariantCall call = VariantCall.of(column);
        if (call != null) {
            LogicalType type = ExpressionTrees.typeOf(column);
            VariantExtraction extraction = new VariantExtraction(
                    path,
                    call.path(),
                    FlinkTypes.ofVariantProjection(type),
                    call.function().rules(type, sessionZone));
            extractions.putIfAbsent(extraction, type);
            path = List.of(ddl.getFieldCount() + extractions().indexOf(extraction));
        }
        if (!paths.contains(path)) {
            paths.add(path);
        }
        return paths.indexOf(path);
    }

    /** Returns an input's type. It is always nullable, because an enclosing ROW may be NULL. */
    LogicalType type(int input) {
        int extraction = paths.get(input).get(0) - ddl.getFieldCount();
        return (extraction < 0
                        ? FlinkTypes.typeAt(ddl, paths.get(input))
                        : List.copyOf(extractions.values()).get(extraction))
                .copy(true);
    }

    List<VariantExtraction> extractions() {
        return List.copyOf(extractions.keySet());
    }

    /** Each input as a path of positions in the DDL. */
    List<List<Integer>> paths() {
        return List.copyOf(paths);
    }
}
