package io.flinkdelta.flink.table.pushdown;

import java.util.List;
import java.util.Set;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/**
 * Replaces expressions such as {@code CURRENT_DATE - INTERVAL '7' DAY} with literals, so that filters on them can skip
 * files.
 *
 * <p>In batch, Flink's generated code takes the time from the settings of the statement that is being translated. The
 * compiler has the same settings, so the literals are exactly what Flink's own filter compares with. A stream reads the
 * clock for each row, so nothing is replaced there.
 */
record CurrentTimeFolder(ConditionCompiler compiler) {
    /**
     * {@code CURRENT_ROW_TIMESTAMP()} and {@code UNIX_TIMESTAMP()} are excluded, because they change during a batch job
     * too.
     */
    private static final Set<FunctionDefinition> FUNCTIONS = Set.of(
            BuiltInFunctionDefinitions.CURRENT_DATE,
            BuiltInFunctionDefinitions.CURRENT_TIME,
            BuiltInFunctionDefinitions.CURRENT_TIMESTAMP,
            BuiltInFunctionDefinitions.LOCAL_TIME,
            BuiltInFunctionDefinitions.LOCAL_TIMESTAMP,
            BuiltInFunctionDefinitions.NOW);

    static boolean isTimeFunction(ResolvedExpression node) {
        return node instanceof CallExpression call && FUNCTIONS.contains(call.getFunctionDefinition());
    }

    /** Whether the time is fixed for the statement, and at least one condition reads it. */
    boolean canFold(List<ResolvedExpression> conditions) {
        return compiler.session().isBatch()
                && compiler.session().statement().isBeingTranslated()
                && conditions.stream().anyMatch(CurrentTimeFolder::readsTime);
    }

    /** Replaces each largest subexpression that depends only on the current time with a literal. */
    ResolvedExpression fold(ResolvedExpression expression) {
        if (!(expression instanceof CallExpression call) || !readsTime(call)) {
            return expression;
        }
        // A TIME value has milliseconds that its declared type lacks, so a literal would lose them.
        ValueLiteralExpression value =
                ExpressionTrees.descendants(call).stream().allMatch(CurrentTimeFolder::isFoldable)
                                && !ExpressionTrees.typeOf(call).is(LogicalTypeFamily.TIME)
                        ? compiler.evaluate(call)
                        : null;
        if (value != null) {
            return value;
        }
        List<ResolvedExpression> arguments =
                ExpressionTrees.isAndOr(call) ? ExpressionTrees.operands(call) : call.getResolvedChildren();
        return call.replaceArgs(arguments.stream().map(this::fold).toList(), call.getOutputDataType());
    }

    private static boolean readsTime(ResolvedExpression expression) {
        return ExpressionTrees.descendants(expression).stream().anyMatch(CurrentTimeFolder::isTimeFunction);
    }

    private static boolean isFoldable(ResolvedExpression node) {
        return node instanceof CallExpression call
                ? call.getFunctionDefinition() instanceof BuiltInFunctionDefinition function
                        && (isTimeFunction(call)
                                || (function.isDeterministic()
                                        && !call.getResolvedChildren().isEmpty()))
                : !ExpressionTrees.isColumn(node);
    }
}
