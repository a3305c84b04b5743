package io.flinkdelta.flink.table.pushdown;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Converts literals to constants that compare with a column's values exactly as the literals do in Flink. */
final class LiteralConverter {
    /** Flink converts a decimal of up to this many digits to the nearest double. */
    private static final int EXACT_DIGITS = 15;

    /** The greatest value in the column's representation that does not exceed a literal. */
    record Floor(Constant value, boolean isExact) {}

    /** Floats that enclose a literal. */
    record Interval(Constant low, Constant high) {}

    private LiteralConverter() {}

    /**
     * Returns null unless Flink compares the two without rounding.
     *
     * @param compared the type that the column is cast to, or its own
     */
    static @Nullable Floor floor(ValueLiteralExpression literal, LogicalType compared, Primitive column) {
        LogicalType type = ExpressionTrees.typeOf(literal);
        try {
            if (type.is(LogicalTypeFamily.NUMERIC) && compared.is(LogicalTypeFamily.NUMERIC)) {
                return isComparedExactly(type, compared, column)
                        ? floor(number(literal).movePointRight(column.scale()), column)
                        : null;
            } else if (type.is(LogicalTypeFamily.CHARACTER_STRING) && column.is(TypeKind.STRING)) {
                return new Floor(Constant.utf8(value(literal, String.class)), true);
            } else if (type.is(LogicalTypeFamily.BINARY_STRING) && column.is(TypeKind.BINARY)) {
                return new Floor(new Constant.OfBytes(value(literal, byte[].class)), true);
            }
            return type.is(compared.getTypeRoot()) ? ofSameType(literal, column) : null;
        } catch (ArithmeticException | NumberFormatException outOfRange) {
            return null;
        }
    }

    private static boolean isComparedExactly(LogicalType literal, LogicalType compared, Primitive column) {
        if (literal.is(LogicalTypeFamily.EXACT_NUMERIC) && compared.is(LogicalTypeFamily.EXACT_NUMERIC)) {
            return true;
        }
        // Flink converts both sides to doubles, which hold any int exactly.
        return column.kind().isInteger()
                && !column.is(TypeKind.LONG)
                && Stream.of(literal, compared)
                        .noneMatch(type -> type.isAnyOf(LogicalTypeRoot.FLOAT, LogicalTypeRoot.DECIMAL));
    }

    private static @Nullable Floor ofSameType(ValueLiteralExpression literal, Primitive column) {
        return switch (ExpressionTrees.typeOf(literal).getTypeRoot()) {
            case BOOLEAN -> new Floor(new Constant.OfInt(value(literal, Boolean.class) ? 1 : 0), true);
            case DATE ->
                new Floor(new Constant.OfLong(value(literal, LocalDate.class).toEpochDay()), true);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> time(value(literal, Instant.class), column);
            case TIMESTAMP_WITHOUT_TIME_ZONE ->
                time(value(literal, LocalDateTime.class).toInstant(ZoneOffset.UTC), column);
            default -> null;
        };
    }

    private static Floor time(Instant time, Primitive column) {
        long micros = Micros.of(time);
        long unit = column.is(TypeKind.DATE) ? Micros.PER_DAY : 1;
        return new Floor(
                new Constant.OfLong(Math.floorDiv(micros, unit)),
                micros % unit == 0 && time.truncatedTo(ChronoUnit.MICROS).equals(time));
    }

    private static Floor floor(BigDecimal unscaled, Primitive column) {
        BigDecimal floor = unscaled.setScale(0, RoundingMode.FLOOR);
        return new Floor(
                Constant.exact(
                        floor.toBigInteger(), column.is(TypeKind.DECIMAL) ? column : Primitive.of(TypeKind.LONG)),
                floor.compareTo(unscaled) == 0);
    }

    /**
     * Returns floats around a literal. Both ends are equal if the column's type holds the literal exactly, except for
     * zero, which has two representations.
     */
    static @Nullable Interval around(ValueLiteralExpression literal, Primitive column) {
        double value = literal.getValueAs(Number.class).map(Number::doubleValue).orElse(Double.NaN);
        if (!Double.isFinite(value)) {
            return null;
        }
        boolean isFloat =
                column.is(TypeKind.FLOAT) || ExpressionTrees.typeOf(literal).is(LogicalTypeRoot.FLOAT);
        BigDecimal exact = number(literal);
        boolean isHeld = new BigDecimal(value).compareTo(exact) == 0
                && (!isFloat || (float) value == value)
                && exact.precision() <= EXACT_DIGITS;
        double margin = isHeld && value != 0 ? 0 : 4 * (isFloat ? Math.ulp((float) value) : Math.ulp(value));
        return new Interval(Constant.floating(value - margin, column), Constant.floating(value + margin, column));
    }

    private static BigDecimal number(ValueLiteralExpression literal) {
        Number number = value(literal, Number.class);
        return number instanceof Double || number instanceof Float
                ? new BigDecimal(number.doubleValue())
                : new BigDecimal(number.toString());
    }

    private static <T> T value(ValueLiteralExpression literal, Class<T> type) {
        return literal.getValueAs(type).orElseThrow();
    }
}
