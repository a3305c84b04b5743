package io.flinkdelta.flink.table.pushdown;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.EQUALS;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.NOT_EQUALS;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.NestedFieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * Traverses Flink's expression trees. An IN list of n values arrives as a chain of depth n, so nothing here recurses.
 */
final class ExpressionTrees {
    private ExpressionTrees() {}

    static boolean is(ResolvedExpression expression, FunctionDefinition function) {
        return expression instanceof CallExpression call
                && call.getFunctionDefinition().equals(function);
    }

    static boolean isEquality(ResolvedExpression expression) {
        return is(expression, EQUALS) || is(expression, NOT_EQUALS);
    }

    static boolean isAndOr(ResolvedExpression expression) {
        return is(expression, AND) || is(expression, OR);
    }

    /** Flattens a chain of ANDs or of ORs into its operands, in order. */
    static List<ResolvedExpression> operands(ResolvedExpression junction) {
        FunctionDefinition function = ((CallExpression) junction).getFunctionDefinition();
        return walk(junction, node -> is(node, function)).stream()
                .filter(node -> !is(node, function))
                .toList();
    }

    /** Returns the expression and all its subexpressions, except those inside what {@link #isColumn} accepts. */
    static List<ResolvedExpression> descendants(ResolvedExpression expression) {
        return walk(expression, node -> !isColumn(node));
    }

    private static List<ResolvedExpression> walk(ResolvedExpression root, Predicate<ResolvedExpression> enters) {
        List<ResolvedExpression> nodes = new ArrayList<>();
        Deque<ResolvedExpression> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            ResolvedExpression next = pending.pop();
            nodes.add(next);
            List<ResolvedExpression> children = enters.test(next) ? next.getResolvedChildren() : List.of();
            for (int i = children.size() - 1; i >= 0; i--) {
                pending.push(children.get(i));
            }
        }
        return nodes;
    }

    /** Whether the scan can read the expression as a column: a column, a nested field, or a {@link VariantCall}. */
    static boolean isColumn(ResolvedExpression expression) {
        return isReference(expression) || VariantCall.of(expression) != null;
    }

    static boolean isReference(ResolvedExpression expression) {
        return expression instanceof FieldReferenceExpression || expression instanceof NestedFieldReferenceExpression;
    }

    static ResolvedExpression combine(BuiltInFunctionDefinition junction, List<ResolvedExpression> parts) {
        return parts.size() == 1 ? parts.get(0) : CallExpression.permanent(junction, parts, DataTypes.BOOLEAN());
    }

    static LogicalType typeOf(ResolvedExpression expression) {
        return expression.getOutputDataType().getLogicalType();
    }
}
