package io.flinkdelta.table;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.CAST;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.GREATER_THAN;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LESS_THAN;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL;

import io.flinkdelta.filter.Operator;
import io.flinkdelta.filter.Predicate;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.Kind;
import io.flinkdelta.plan.FlinkTypes;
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
 * A column, maybe under casts that lose nothing, compared with a literal that is not NULL.
 *
 * @param column its type as it is read
 * @param compared its type after the casts
 * @param operator null for equality
 */
record Comparison(
        int input,
        Primitive column,
        LogicalType compared,
        @Nullable Operator operator,
        ValueLiteralExpression literal) {
    private static final Map<FunctionDefinition, Operator> OPERATORS = Map.of(
            LESS_THAN,
            Operator.LESS,
            LESS_THAN_OR_EQUAL,
            Operator.AT_MOST,
            GREATER_THAN,
            Operator.GREATER,
            GREATER_THAN_OR_EQUAL,
            Operator.AT_LEAST);

    /** Returns null for anything else. The caller must negate it for {@code <>}. */
    static @Nullable Comparison of(ResolvedExpression condition, FilterInputs inputs) {
        return of(condition, inputs, Comparison::withoutLosslessCasts);
    }

    /** The same under other casts, which {@link #translate} must then not be trusted with. */
    static @Nullable Comparison of(
            ResolvedExpression condition, FilterInputs inputs, UnaryOperator<ResolvedExpression> uncast) {
        Operator operator =
                condition instanceof CallExpression call ? OPERATORS.get(call.getFunctionDefinition()) : null;
        if (operator == null && !Calls.isEquality(condition)) {
            return null;
        }
        List<ResolvedExpression> sides = condition.getResolvedChildren();
        int column = sides.get(0) instanceof ValueLiteralExpression ? 1 : 0;
        return of(
                sides.get(column),
                uncast,
                operator != null && column == 1 ? operator.mirrored() : operator,
                sides.get(1 - column),
                inputs);
    }

    static @Nullable Comparison ofEquality(ResolvedExpression side, ResolvedExpression other, FilterInputs inputs) {
        return of(side, Comparison::withoutLosslessCasts, null, other, inputs);
    }

    private static @Nullable Comparison of(
            ResolvedExpression side,
            UnaryOperator<ResolvedExpression> uncast,
            @Nullable Operator operator,
            ResolvedExpression other,
            FilterInputs inputs) {
        ResolvedExpression bare = uncast.apply(side);
        Primitive column = Calls.isColumn(bare) ? primitive(Calls.typeOf(bare)) : null;
        if (column == null || !(other instanceof ValueLiteralExpression literal) || literal.isNull()) {
            return null;
        }
        return new Comparison(inputs.find(bare), column, Calls.typeOf(side), operator, literal);
    }

    static ResolvedExpression withoutLosslessCasts(ResolvedExpression expression) {
        if (!Calls.is(expression, CAST)) {
            return expression;
        }
        ResolvedExpression operand = expression.getResolvedChildren().get(0);
        Primitive from = primitive(Calls.typeOf(operand));
        Primitive to = primitive(Calls.typeOf(expression));
        // CHAR pads, and a timestamp may be cast to fewer digits.
        boolean isLossless = from != null
                && to != null
                && from.widensTo(to)
                && !Calls.typeOf(expression).is(LogicalTypeRoot.CHAR)
                && (!to.kind().isTimestamp() || from.precision() <= to.precision());
        return isLossless ? withoutLosslessCasts(operand) : expression;
    }

    /** Null for a timestamp with nanoseconds, which a view holds in another form than a column. */
    private static @Nullable Primitive primitive(LogicalType type) {
        boolean hasNanos = type.is(LogicalTypeFamily.TIMESTAMP)
                && LogicalTypeChecks.getPrecision(type) > Primitive.MICROS_PRECISION;
        return hasNanos ? null : FlinkTypes.primitive(type);
    }

    boolean isOfFloats() {
        return column.is(Kind.FLOAT) || column.is(Kind.DOUBLE);
    }

    boolean isOfLongDecimals() {
        return column.is(Kind.DECIMAL) && !column.isShortDecimal();
    }

    /** Whether it is false for NaN however Flink compares, which orders NaN last or not at all. */
    boolean hasUpperBound() {
        return operator != Operator.GREATER && operator != Operator.AT_LEAST;
    }

    /** The same condition in the column's own type, or null if there is none. */
    @Nullable Predicate translate() {
        Literals.Floor floor = Literals.floor(literal, compared, column);
        if (floor == null) {
            return null;
        } else if (operator != null) {
            Operator beside = hasUpperBound() ? Operator.AT_MOST : Operator.GREATER;
            return new Predicate.Compare(input, floor.isExact() ? operator : beside, floor.value());
        }
        return isOfLongDecimals()
                ? between(floor.value(), floor.value())
                : new Predicate.In(input, floor.isExact() ? List.of(floor.value()) : List.of());
    }

    /** For floats: true of every number for which the comparison is, however Flink rounds the literal. */
    @Nullable Predicate enclose() {
        Literals.Interval around = Literals.around(literal, column);
        if (around == null) {
            return null;
        } else if (operator == null) {
            return between(around.low(), around.high());
        } else if (around.low().equals(around.high())) {
            return new Predicate.Compare(input, operator, around.low());
        }
        return hasUpperBound()
                ? new Predicate.Compare(input, Operator.AT_MOST, around.high())
                : new Predicate.Compare(input, Operator.AT_LEAST, around.low());
    }

    private Predicate between(Constant low, Constant high) {
        return new Predicate.All(List.of(
                new Predicate.Compare(input, Operator.AT_LEAST, low),
                new Predicate.Compare(input, Operator.AT_MOST, high)));
    }
}
