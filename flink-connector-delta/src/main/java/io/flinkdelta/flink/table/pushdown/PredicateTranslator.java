package io.flinkdelta.flink.table.pushdown;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_FALSE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NOT_FALSE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NOT_NULL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NOT_TRUE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NULL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_TRUE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LIKE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.NOT;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.NOT_EQUALS;

import io.flinkdelta.common.expr.ComparisonOperator;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.FunctionDefinition;
import org.jspecify.annotations.Nullable;

/** Translates Flink's expressions into predicates that mean exactly the same. */
record PredicateTranslator(FilterInputs inputs) {
    /** NOT, IS TRUE and the other functions of a single boolean. */
    static final Map<FunctionDefinition, UnaryOperator<Predicate>> TESTS = Map.of(
            NOT, Predicate.Not::new,
            IS_TRUE, Predicate.IsTrue::new,
            IS_NOT_TRUE, part -> new Predicate.Not(new Predicate.IsTrue(part)),
            IS_FALSE, part -> new Predicate.IsTrue(new Predicate.Not(part)),
            IS_NOT_FALSE, part -> new Predicate.Not(new Predicate.IsTrue(new Predicate.Not(part))));

    /**
     * Matches the literal prefix of a LIKE pattern. It stops at a backslash, because Flink treats that as an escape in
     * some patterns only.
     */
    private static final Pattern PREFIX = Pattern.compile("[^%_\\\\]*");

    /** Returns a predicate with the same result for every row, or null if there is none. */
    @Nullable Predicate exact(ResolvedExpression condition) {
        if (!(condition instanceof CallExpression call)) {
            return exact(ColumnComparison.ofEquality(condition, new ValueLiteralExpression(true), inputs));
        } else if (ExpressionTrees.isAndOr(call)) {
            return exactJunction(call);
        } else if (ExpressionTrees.is(call, LIKE)) {
            return like(call, true);
        } else if (ExpressionTrees.is(call, IS_NULL) || ExpressionTrees.is(call, IS_NOT_NULL)) {
            ResolvedExpression operand = ColumnComparison.withoutLosslessCasts(
                    call.getResolvedChildren().get(0));
            return negatedIf(
                    ExpressionTrees.is(call, IS_NOT_NULL),
                    ExpressionTrees.isColumn(operand) ? new Predicate.IsNull(inputs.find(operand)) : null);
        }
        UnaryOperator<Predicate> test = TESTS.get(call.getFunctionDefinition());
        if (test != null) {
            Predicate part = exact(call.getResolvedChildren().get(0));
            return part == null ? null : test.apply(part);
        }
        return negatedIf(ExpressionTrees.is(call, NOT_EQUALS), exact(ColumnComparison.of(call, inputs)));
    }

    private static @Nullable Predicate exact(@Nullable ColumnComparison comparison) {
        return comparison == null || comparison.isOfFloats() || comparison.isOfLongDecimals()
                ? null
                : comparison.translate();
    }

    private @Nullable Predicate exactJunction(CallExpression call) {
        List<Predicate> parts = new ArrayList<>();
        for (ResolvedExpression expression : ExpressionTrees.operands(call)) {
            Predicate part = exact(expression);
            if (part == null) {
                return null;
            }
            parts.add(part);
        }
        return ExpressionTrees.is(call, AND) ? Predicate.and(parts) : Predicate.or(parts);
    }

    /**
     * Returns a predicate for the strings that start with the pattern's literal prefix. It is exact for {@code abc} and
     * {@code abc%}.
     */
    @Nullable Predicate like(ResolvedExpression like, boolean mustBeExact) {
        List<ResolvedExpression> arguments = like.getResolvedChildren();
        ColumnComparison match =
                arguments.size() == 2 ? ColumnComparison.ofEquality(arguments.get(0), arguments.get(1), inputs) : null;
        String pattern = match == null || !match.column().is(TypeKind.STRING)
                ? null
                : match.literal().getValueAs(String.class).orElse(null);
        if (match == null || pattern == null) {
            return null;
        }
        String prefix =
                PREFIX.matcher(pattern).results().findFirst().orElseThrow().group();
        if (prefix.isEmpty() || (mustBeExact && !pattern.equals(prefix) && !pattern.equals(prefix + "%"))) {
            return null;
        } else if (pattern.equals(prefix)) {
            return match.translate();
        }
        byte[] above = prefix.getBytes(UTF_8);
        // This cannot overflow, because UTF-8 never uses the byte 0xFF.
        above[above.length - 1]++;
        return new Predicate.And(List.of(
                new Predicate.Compare(match.input(), ComparisonOperator.AT_LEAST, Constant.utf8(prefix)),
                new Predicate.Compare(match.input(), ComparisonOperator.LESS, new Constant.OfBytes(above))));
    }

    private static @Nullable Predicate negatedIf(boolean isNegated, @Nullable Predicate predicate) {
        return isNegated && predicate != null ? new Predicate.Not(predicate) : predicate;
    }
}
