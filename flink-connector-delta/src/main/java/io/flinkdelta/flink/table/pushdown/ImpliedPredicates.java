package io.flinkdelta.flink.table.pushdown;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LIKE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.NOT_EQUALS;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;

import io.flinkdelta.common.expr.Predicate;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Derives a weaker predicate from a condition that has no exact translation. */
record ImpliedPredicates(FilterInputs inputs, ZoneId sessionZone) {
    /**
     * Returns a predicate that is true wherever the condition is true.
     *
     * @param isAtTop whether only ANDs enclose the condition, so that Flink will not merge it into another comparison
     */
    Predicate of(ResolvedExpression condition, boolean isAtTop) {
        Predicate exact = new PredicateTranslator(inputs).exact(condition);
        if (exact != null) {
            return exact;
        } else if (ExpressionTrees.is(condition, OR)) {
            return Predicate.or(ExpressionTrees.operands(condition).stream()
                    .map(part -> of(part, false))
                    .toList());
        }
        List<ResolvedExpression> parts = (ExpressionTrees.is(condition, AND)
                        ? ExpressionTrees.operands(condition)
                        : List.of(condition))
                .stream().filter(part -> !ExpressionTrees.is(part, NOT_EQUALS)).toList();
        Set<Integer> boundedAbove = parts.stream()
                .flatMap(part -> Stream.ofNullable(ColumnComparison.of(part, inputs)))
                .filter(ColumnComparison::hasUpperBound)
                .map(ColumnComparison::input)
                .collect(Collectors.toSet());
        return Predicate.and(parts.stream()
                .flatMap(part -> Stream.ofNullable(
                        ExpressionTrees.isAndOr(part) ? of(part, false) : ofTest(part, boundedAbove, isAtTop)))
                .toList());
    }

    private @Nullable Predicate ofTest(ResolvedExpression test, Set<Integer> boundedAbove, boolean isAtTop) {
        if (ExpressionTrees.is(test, LIKE)) {
            return new PredicateTranslator(inputs).like(test, false);
        }
        ColumnComparison comparison = ColumnComparison.of(test, inputs);
        if (comparison != null && comparison.isOfFloats()) {
            // Bounds exclude NaN. Flink treats NaN as greater than any DECIMAL, but as unordered against other numbers.
            boolean excludesNaN = boundedAbove.contains(comparison.input())
                    || (isAtTop && !ExpressionTrees.typeOf(comparison.literal()).is(LogicalTypeRoot.DECIMAL));
            return excludesNaN ? comparison.impliedRange() : null;
        }
        Predicate translated = comparison == null ? null : comparison.translate();
        return translated != null ? translated : new WallClockBounds(inputs, sessionZone).impliedRange(test);
    }
}
