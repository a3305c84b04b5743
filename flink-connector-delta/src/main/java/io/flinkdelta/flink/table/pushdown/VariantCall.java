package io.flinkdelta.flink.table.pushdown;

import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.flink.table.function.VariantGet;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@code VARIANT_GET} or {@code TRY_VARIANT_GET} that the scan can read like a column, because it has a
 * literal path into a column.
 *
 * @param column a reference to a column or a nested field of type VARIANT
 */
record VariantCall(VariantGet function, ResolvedExpression column, VariantPath path) {
    /** Functions that evaluate only some of their arguments. */
    private static final Set<FunctionDefinition> CONDITIONAL = Set.of(
            BuiltInFunctionDefinitions.IF, BuiltInFunctionDefinitions.COALESCE, BuiltInFunctionDefinitions.IF_NULL);

    /**
     * Returns null for any other expression. A call on the VARIANT from another call counts as one call with a longer
     * path.
     */
    static @Nullable VariantCall of(ResolvedExpression expression) {
        if (!(expression instanceof CallExpression call)
                || !(call.getFunctionDefinition() instanceof VariantGet function)
                || !(call.getResolvedChildren().get(1) instanceof ValueLiteralExpression literal)
                || literal.isNull()) {
            return null;
        }
        VariantPath path = function.parsePath(literal.getValueAs(String.class).orElseThrow());
        ResolvedExpression value = call.getResolvedChildren().get(0);
        VariantCall inner = of(value);
        if (inner != null) {
            return new VariantCall(function, inner.column, inner.path.then(path));
        }
        return ExpressionTrees.isReference(value) ? new VariantCall(function, value, path) : null;
    }

    /**
     * Whether a condition has a call that Flink must evaluate. The scan evaluates a call in every row, so that includes
     * a call that can fail and that only some rows reach.
     *
     * @param readsCalls whether the scan evaluates any call
     */
    static boolean needsFlink(ResolvedExpression condition, boolean readsCalls) {
        return ExpressionTrees.descendants(condition).stream()
                .anyMatch(node -> node instanceof CallExpression call
                        && ((call.getFunctionDefinition() instanceof VariantGet && (!readsCalls || of(call) == null))
                                || (CONDITIONAL.contains(call.getFunctionDefinition()) && mayFail(call))));
    }

    private static boolean mayFail(ResolvedExpression expression) {
        return ExpressionTrees.descendants(expression).stream()
                .flatMap(node -> Stream.ofNullable(of(node)))
                .anyMatch(call -> call.function.failsOnMismatch());
    }
}
