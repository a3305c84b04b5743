package io.flinkdelta.flink.table.pushdown;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;

import io.flinkdelta.common.expr.CompiledCondition;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.delta.scan.spec.VariantExtraction;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Divides the conditions of a WHERE clause between the scan and Flink. The scan skips by the accepted conditions, and
 * Flink applies the remaining ones. A condition can be in both lists.
 *
 * <p>A compiled plan offers only the accepted conditions again, and ignores which ones remain that time. The division
 * therefore depends only on the expressions and the declared types, and gives the same result for the accepted
 * conditions alone.
 *
 * @param inputs the filter's columns, as paths of positions in the DDL
 * @param extractions the calls among the inputs, whose positions follow the DDL's
 * @param numbering the numbering of the inputs. It is null unless Flink also applies the accepted conditions itself
 */
@Internal
public record PushedFilters(
        ScanFilter filter,
        List<List<Integer>> inputs,
        List<VariantExtraction> extractions,
        List<ResolvedExpression> accepted,
        List<ResolvedExpression> remaining,
        @Nullable FilterInputs numbering) {
    public static final PushedFilters NONE =
            new PushedFilters(ScanFilter.NONE, List.of(), List.of(), List.of(), List.of(), null);

    /**
     * Generated code tests equalities one by one, whereas Flink's own IN uses a hash set. Longer lists are left to
     * Flink.
     */
    private static final int MAX_EQUALITIES = 16;

    /**
     * The conditions are the operands of an AND. Their column references are relative to the projection.
     *
     * @param readsCalls whether the scan evaluates calls of {@code VARIANT_GET}
     * @param key if it is not empty, only conditions on these columns of the DDL are accepted
     */
    public static PushedFilters of(
            List<ResolvedExpression> conditions,
            RowType ddl,
            List<List<Integer>> projection,
            ConditionCompiler compiler,
            boolean readsCalls,
            List<Integer> key) {
        FilterInputs columns =
                new FilterInputs(ddl, projection, compiler.session().zone());
        Map<Boolean, List<ResolvedExpression>> byNeedOfFlink = conditions.stream()
                .collect(Collectors.partitioningBy(condition -> VariantCall.needsFlink(condition, readsCalls)
                        || (!key.isEmpty() && !columns.readsOnly(key, condition))));
        PushedFilters others = of(requireNonNull(byNeedOfFlink.get(false)), ddl, projection, compiler);
        List<ResolvedExpression> remaining = Stream.concat(
                        others.remaining.stream(), requireNonNull(byNeedOfFlink.get(true)).stream())
                .toList();
        return new PushedFilters(
                others.filter, others.inputs, others.extractions, others.accepted, remaining, others.numbering);
    }

    private static PushedFilters of(
            List<ResolvedExpression> conditions,
            RowType ddl,
            List<List<Integer>> projection,
            ConditionCompiler compiler) {
        FilterInputs trial =
                new FilterInputs(ddl, projection, compiler.session().zone());
        Map<Boolean, List<ResolvedExpression>> byExactness = conditions.stream()
                .collect(Collectors.partitioningBy(condition ->
                        !trial.readsMetadata(condition) && new PredicateTranslator(trial).exact(condition) != null));
        List<ResolvedExpression> exact = requireNonNull(byExactness.get(true));
        List<ResolvedExpression> inexact = requireNonNull(byExactness.get(false));

        FilterInputs inputs =
                new FilterInputs(ddl, projection, compiler.session().zone());
        Predicate predicate = Predicate.and(exact.stream()
                .map(condition -> requireNonNull(new PredicateTranslator(inputs).exact(condition)))
                .toList());
        int exactInputs = inputs.paths().size();
        // The other conditions are accepted all together or not at all. Taking only some would change their order, and
        // one may guard another that throws.
        boolean isAcceptable = inexact.stream().noneMatch(trial::readsMetadata);
        if (isAcceptable && !canRunInReaders(inexact)) {
            Predicate condition = new SkippingConditionTranslator(inputs, compiler).of(conditions);
            return new PushedFilters(
                    new ScanFilter(inputs.paths().size(), condition, exactInputs, predicate, null),
                    inputs.paths(),
                    inputs.extractions(),
                    conditions,
                    conditions,
                    inputs);
        }
        CompiledCondition rest = isAcceptable && !inexact.isEmpty()
                ? compiler.compileForRows(ExpressionTrees.combine(AND, inexact), inputs)
                : null;
        if (rest == null) {
            return new PushedFilters(
                    new ScanFilter(exactInputs, predicate, exactInputs, predicate, null),
                    inputs.paths().subList(0, exactInputs),
                    inputs.extractions(),
                    exact,
                    inexact,
                    null);
        }
        Predicate condition = new SkippingConditionTranslator(inputs, compiler).of(conditions);
        int count = inputs.paths().size();
        return new PushedFilters(
                new ScanFilter(count, condition, count, predicate, rest),
                inputs.paths(),
                inputs.extractions(),
                conditions,
                List.of(),
                null);
    }

    /**
     * Returns the filter for the statement that Flink is translating. In batch, the current time is fixed then, and can
     * be used for skipping.
     */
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

    /** A user's function must stay in Flink's operator, where it has its metrics and the job's parameters. */
    private static boolean canRunInReaders(List<ResolvedExpression> conditions) {
        List<ResolvedExpression> nodes = conditions.stream()
                .flatMap(condition -> ExpressionTrees.descendants(condition).stream())
                .toList();
        return conditions.stream().allMatch(ConditionCompiler::dependsOnRowAlone)
                && nodes.stream()
                        .allMatch(node -> !(node instanceof CallExpression call)
                                || ExpressionTrees.isColumn(call)
                                || call.getFunctionDefinition() instanceof BuiltInFunctionDefinition)
                && nodes.stream().filter(ExpressionTrees::isEquality).count() <= MAX_EQUALITIES;
    }
}
