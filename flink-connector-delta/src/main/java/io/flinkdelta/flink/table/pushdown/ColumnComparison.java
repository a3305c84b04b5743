package io.flinkdelta.flink.table.pushdown;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.CAST;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.GREATER_THAN;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LESS_THAN;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL;

import io.flinkdelta.common.expr.ComparisonOperator;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.common.types.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * A comparison of a column with a non-NULL literal. The column may be wrapped in lossless casts.
 *
 * @param column the column's type as it is read
 * @param compared the column's type after the casts
 * @param operator null for equality
 */
record ColumnComparison(
        int input,
        Primitive column,
        LogicalType compared,
        @Nullable ComparisonOperator operator,
        ValueLiteralExpression literal) {
    private static final Map<FunctionDefinition, ComparisonOperator> OPERATORS = Map.of(
            LESS_THAN,
            ComparisonOperator.LESS,
            LESS_THAN_OR_EQUAL,
            ComparisonOperator.AT_MOST,
            GREATER_THAN,
            ComparisonOperator.GREATER,
            GREATER_THAN_OR_EQUAL,
            ComparisonOperator.AT_LEAST);

    /** Returns null if the condition is not such a comparison. For {@code <>}, the caller must negate the result. */
    static @Nullable ColumnComparison of(ResolvedExpression condition, FilterInputs inputs) {
        return of(condition, inputs, ColumnComparison::withoutLosslessCasts);
    }

    /**
     * Parses with a custom function for removing casts. If those casts are not lossless, {@link #translate} must not be
     * used.
     */
    static @Nullable ColumnComparison of(
            ResolvedExpression condition, FilterInputs inputs, UnaryOperator<ResolvedExpression> uncast) {
        ComparisonOperator operator =
                condition instanceof CallExpression call ? OPERATORS.get(call.getFunctionDefinition()) : null;
        if (operator == null && !ExpressionTrees.isEquality(condition)) {
            return null;
        }
        List<ResolvedExpression> sides = condition.getResolvedChildren();
        int column = sides.get(0) instanceof ValueLiteralExpression ? 1 : 0;
        return of(
                sides.get(column),
                uncast,
                operator != null && column == 1 ? operator.flipped() : operator,
                sides.get(1 - column),
                inputs);
    }

    static @Nullable ColumnComparison ofEquality(
            ResolvedExpression side, ResolvedExpression other, FilterInputs inputs) {
        return of(side, ColumnComparison::withoutLosslessCasts, null, other, inputs);
    }

    private static @Nullable ColumnComparison of(
            ResolvedExpression side,
            UnaryOperator<ResolvedExpression> uncast,
            @Nullable ComparisonOperator operator,
            ResolvedExpression other,
            FilterInputs inputs) {
        ResolvedExpression bare = uncast.apply(side);
        Primitive column = ExpressionTrees.isColumn(bare) ? primitive(ExpressionTrees.typeOf(bare)) : null;
        if (column == null || !(other instanceof ValueLiteralExpression literal) || literal.isNull()) {
            return null;
        }
        return new ColumnComparison(inputs.find(bare), column, ExpressionTrees.typeOf(side), operator, literal);
    }

    static ResolvedExpression withoutLosslessCasts(ResolvedExpression expression) {
        if (!ExpressionTrees.is(expression, CAST)) {
            return expression;
        }
        ResolvedExpression operand = expression.getResolvedChildren().get(0);
        Primitive from = primitive(ExpressionTrees.typeOf(operand));
        Primitive to = primitive(ExpressionTrees.typeOf(expression));
        // CHAR pads, and a timestamp may be cast to fewer digits.
        boolean isLossless = from != null
                && to != null
                && from.widensTo(to)
                && !ExpressionTrees.typeOf(expression).is(LogicalTypeRoot.CHAR)
                && (!to.kind().isTimestamp() || from.precision() <= to.precision());
        return isLossless ? withoutLosslessCasts(operand) : expression;
    }

    /**
     * Returns null for a timestamp with nanoseconds, because a Variant projection stores those in another form than a
     * column does.
     */
    private static @Nullable Primitive primitive(LogicalType type) {
        boolean hasNanos = type.is(LogicalTypeFamily.TIMESTAMP)
                && LogicalTypeChecks.getPrecision(type) > Primitive.MICROS_PRECISION;
        return hasNanos ? null : FlinkTypes.primitive(type);
    }

    boolean isOfFloats() {
        return column.is(TypeKind.FLOAT) || column.is(TypeKind.DOUBLE);
    }

    boolean isOfLongDecimals() {
        return column.is(TypeKind.DECIMAL) && !column.isShortDecimal();
    }

    /**
     * Whether this is {@code <}, {@code <=} or {@code =}. Those are false for NaN, whether Flink orders NaN last or
     * treats it as unordered.
     */
    boolean hasUpperBound() {
        return operator != ComparisonOperator.GREATER && operator != ComparisonOperator.AT_LEAST;
    }

    /** The same condition in the column's own type, or null if there is none. */
    @Nullable Predicate translate() {
        LiteralConverter.Floor floor = LiteralConverter.floor(literal, compared, column);
        if (floor == null) {
            return null;
        } else if (operator != null) {
            ComparisonOperator beside = hasUpperBound() ? ComparisonOperator.AT_MOST : ComparisonOperator.GREATER;
            return new Predicate.Compare(input, floor.isExact() ? operator : beside, floor.value());
        }
        if (!floor.isExact()) {
            // No value of the type lies in this range. An empty list would also rule out a Variant value that does not
            // fit the type, and so hide its error.
            return new Predicate.And(List.of(
                    new Predicate.Compare(input, ComparisonOperator.GREATER, floor.value()),
                    new Predicate.Compare(input, ComparisonOperator.AT_MOST, floor.value())));
        }
        return isOfLongDecimals()
                ? between(floor.value(), floor.value())
                : new Predicate.In(input, List.of(floor.value()));
    }

    /**
     * For floats, returns a predicate that is true wherever the comparison is true, however Flink rounds the literal.
     */
    @Nullable Predicate impliedRange() {
        LiteralConverter.Interval around = LiteralConverter.around(literal, column);
        if (around == null) {
            return null;
        } else if (operator == null) {
            return between(around.low(), around.high());
        } else if (around.low().equals(around.high())) {
            return new Predicate.Compare(input, operator, around.low());
        }
        return hasUpperBound()
                ? new Predicate.Compare(input, ComparisonOperator.AT_MOST, around.high())
                : new Predicate.Compare(input, ComparisonOperator.AT_LEAST, around.low());
    }

    private Predicate between(Constant low, Constant high) {
        return new Predicate.And(List.of(
                new Predicate.Compare(input, ComparisonOperator.AT_LEAST, low),
                new Predicate.Compare(input, ComparisonOperator.AT_MOST, high)));
    }
}
