package io.flinkdelta.flink.table.pushdown;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;

import io.flinkdelta.common.expr.CompiledCondition;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.expr.ScanFilter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * What a scan does with the conditions of a WHERE clause. It skips by those that it accepts, and Flink
 * applies those that remain. A compiled plan offers only the accepted ones again, and takes no notice of
 * what remains then. So the answer depends only on the expressions and the declared types, and is the
 * same for the accepted ones alone.
 *
 * @param inputs the filter's columns, as paths of positions in the DDL
 * @param numbering what numbered the inputs; null unless Flink applies the accepted conditions itself
 */
@Internal
public record PushedFilters(
        ScanFilter filter,
        List<List<Integer>> inputs,
        List<ResolvedExpression> accepted,
        List<ResolvedExpression> remaining,
        @Nullable FilterInputs numbering) {
    public static final PushedFilters NONE = new PushedFilters(ScanFilter.NONE, List.of(), List.of(), List.of(), null);

    /** Generated code tries equalities one by one, where Flink's own IN looks a value up. */
    private static final int MAX_EQUALITIES = 16;

    /** Takes the conditions, which AND joins, and the projection that their columns refer to. */
    public static PushedFilters of(
            List<ResolvedExpression> conditions,
            RowType ddl,
            List<List<Integer>> projection,
            ConditionCompiler compiler) {
        FilterInputs trial = new FilterInputs(ddl, projection);
        Map<Boolean, List<ResolvedExpression>> byExactness = conditions.stream()
                .collect(Collectors.partitioningBy(condition ->
                        !trial.readsMetadata(condition) && new PredicateTranslator(trial).exact(condition) != null));
        List<ResolvedExpression> exact = requireNonNull(byExactness.get(true));
        List<ResolvedExpression> others = requireNonNull(byExactness.get(false));

        FilterInputs inputs = new FilterInputs(ddl, projection);
        Predicate predicate = Predicate.and(exact.stream()
                .map(condition -> requireNonNull(new PredicateTranslator(inputs).exact(condition)))
                .toList());
        int exactInputs = inputs.paths().size();
        // The others go together: to take only some would change their order, and one may guard another that throws.
        boolean isAcceptable = others.stream().noneMatch(trial::readsMetadata);
        if (isAcceptable && !canRunInReaders(others)) {
            Predicate condition = new SkippingConditionTranslator(inputs, compiler).of(conditions);
            return new PushedFilters(
                    new ScanFilter(inputs.paths().size(), condition, exactInputs, predicate, null),
                    inputs.paths(),
                    conditions,
                    conditions,
                    inputs);
        }
        CompiledCondition rest = isAcceptable && !others.isEmpty()
                ? compiler.compileForRows(ExpressionTrees.combine(AND, others), inputs)
                : null;
        if (rest == null) {
            return new PushedFilters(
                    new ScanFilter(exactInputs, predicate, exactInputs, predicate, null),
                    inputs.paths().subList(0, exactInputs),
                    exact,
                    others,
                    null);
        }
        Predicate condition = new SkippingConditionTranslator(inputs, compiler).of(conditions);
        int count = inputs.paths().size();
        return new PushedFilters(
                new ScanFilter(count, condition, count, predicate, rest), inputs.paths(), conditions, List.of(), null);
    }

    /** The filter for the statement that Flink is translating, which in batch has a fixed clock to skip by. */
    public ScanFilter atQueryStart(ConditionCompiler compiler) {
        CurrentTimeFolder clock = new CurrentTimeFolder(compiler);
        if (numbering == null || !clock.canFold(accepted)) {
            return filter;
        }
        Predicate condition = new SkippingConditionTranslator(numbering, compiler)
                .of(accepted.stream().map(clock::fold).toList());
        return new ScanFilter(filter.inputs(), condition, filter.rowInputs(), filter.predicate(), filter.residual());
    }

    /** Whether a condition that Flink applies itself tests a float for equality with zero. */
    public boolean equatesFloatWithZero() {
        return remaining.stream()
                .flatMap(condition -> ExpressionTrees.descendants(condition).stream())
                .anyMatch(node -> node instanceof CallExpression call && ConditionCompiler.equatesFloatWithZero(call));
    }

    /** A user's function stays in Flink's operator, where it has its metrics and the job's parameters. */
    private static boolean canRunInReaders(List<ResolvedExpression> conditions) {
        List<ResolvedExpression> nodes = conditions.stream()
                .flatMap(condition -> ExpressionTrees.descendants(condition).stream())
                .toList();
        return conditions.stream().allMatch(ConditionCompiler::dependsOnRowAlone)
                && nodes.stream()
                        .allMatch(node -> !(node instanceof CallExpression call)
                                || call.getFunctionDefinition() instanceof BuiltInFunctionDefinition)
                && nodes.stream().filter(ExpressionTrees::isEquality).count() <= MAX_EQUALITIES;
    }
}
