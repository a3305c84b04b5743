package io.flinkdelta.flink.table.pushdown;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;

import io.flinkdelta.common.expr.Predicate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;

/**
 * Translates any condition for skipping. Parts with an exact translation become predicates, and the other parts become
 * Flink's generated code.
 */
record SkippingConditionTranslator(FilterInputs inputs, ConditionCompiler compiler) {

    /** The conditions are the operands of an AND. */
    Predicate of(List<ResolvedExpression> conditions) {
        return junction(AND, conditions, true);
    }

    /** The parts on one column are compiled together, so that a long list is one piece of code. */
    private Predicate junction(BuiltInFunctionDefinition function, List<ResolvedExpression> parts, boolean isAtTop) {
        List<Predicate> translated = new ArrayList<>();
        Map<List<Integer>, List<ResolvedExpression>> byColumn = new LinkedHashMap<>();
        for (ResolvedExpression part : parts) {
            Predicate exact = new PredicateTranslator(inputs).exact(part);
            List<Integer> columns = inputs.findAll(part);
            if (exact != null) {
                translated.add(exact);
            } else if (columns.size() == 1) {
                byColumn.computeIfAbsent(columns, unused -> new ArrayList<>()).add(part);
            } else {
                translated.add(ofSeveralColumns(part));
            }
        }
        byColumn.values().forEach(group -> translated.add(opaque(ExpressionTrees.combine(function, group), isAtTop)));
        return function.equals(AND) ? Predicate.and(translated) : Predicate.or(translated);
    }

    private Predicate ofSeveralColumns(ResolvedExpression condition) {
        if (ExpressionTrees.isAndOr(condition)) {
            return junction(ExpressionTrees.is(condition, AND) ? AND : OR, ExpressionTrees.operands(condition), false);
        }
        UnaryOperator<Predicate> test = condition instanceof CallExpression call
                ? PredicateTranslator.TESTS.get(call.getFunctionDefinition())
                : null;
        return test == null
                ? opaque(condition, false)
                : test.apply(junction(AND, condition.getResolvedChildren(), false));
    }

    private Predicate opaque(ResolvedExpression condition, boolean isAtTop) {
        return new Predicate.Opaque(
                new ImpliedPredicates(inputs, compiler.session().zone()).of(condition, isAtTop),
                ConditionCompiler.dependsOnRowAlone(condition) ? compiler.compile(condition, inputs) : null);
    }
}
