package io.flinkdelta.table;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LIKE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.NOT_EQUALS;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;

import io.flinkdelta.filter.Predicate;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Finds what a condition implies of single columns, where no predicate means exactly the same. */
record Implications(FilterInputs inputs, ZoneId sessionZone) {
    /**
     * A predicate that is true wherever the condition is.
     *
     * @param isAtTop whether nothing but AND is above it, so that Flink will not merge it into another comparison
     */
    Predicate of(ResolvedExpression condition, boolean isAtTop) {
        Predicate exact = new Predicates(inputs).exact(condition);
        if (exact != null) {
            return exact;
        } else if (Calls.is(condition, OR)) {
            return Predicate.any(
                    Calls.parts(condition).stream().map(part -> of(part, false)).toList());
        }
        List<ResolvedExpression> parts = (Calls.is(condition, AND) ? Calls.parts(condition) : List.of(condition))
                .stream().filter(part -> !Calls.is(part, NOT_EQUALS)).toList();
        Set<Integer> boundedAbove = parts.stream()
                .flatMap(part -> Stream.ofNullable(Comparison.of(part, inputs)))
                .filter(Comparison::hasUpperBound)
                .map(Comparison::input)
                .collect(Collectors.toSet());
        return Predicate.all(parts.stream()
                .flatMap(part -> Stream.ofNullable(
                        Calls.isJunction(part) ? of(part, false) : ofTest(part, boundedAbove, isAtTop)))
                .toList());
    }

    private @Nullable Predicate ofTest(ResolvedExpression test, Set<Integer> boundedAbove, boolean isAtTop) {
        if (Calls.is(test, LIKE)) {
            return new Predicates(inputs).like(test, false);
        }
        Comparison comparison = Comparison.of(test, inputs);
        if (comparison != null && comparison.isOfFloats()) {
            // Bounds leave NaN out. Flink finds it greater than any DECIMAL, and not comparable with other numbers.
            boolean excludesNaN = boundedAbove.contains(comparison.input())
                    || (isAtTop && !Calls.typeOf(comparison.literal()).is(LogicalTypeRoot.DECIMAL));
            return excludesNaN ? comparison.enclose() : null;
        }
        Predicate translated = comparison == null ? null : comparison.translate();
        return translated != null ? translated : new WallTimes(inputs, sessionZone).enclose(test);
    }
}
