package io.flinkdelta.common.expr;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** How the constants of a type compare. */
@Internal
public enum ConstantOrder implements Comparator<Constant> {
    /** Compares ints and longs as signed numbers, and bytes as unsigned. */
    NATURAL,
    LONG_DECIMAL,
    FLOAT,
    DOUBLE;

    public static ConstantOrder of(Primitive type) {
        return switch (type.kind()) {
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            case DECIMAL -> type.isShortDecimal() ? NATURAL : LONG_DECIMAL;
            default -> NATURAL;
        };
    }

    @Override
    public int compare(Constant a, Constant b) {
        return switch (this) {
            case NATURAL ->
                a instanceof Constant.OfBytes
                        ? Arrays.compareUnsigned(Constant.bytes(a), Constant.bytes(b))
                        : Long.compare(Constant.number(a), Constant.number(b));
            case LONG_DECIMAL -> new BigInteger(Constant.bytes(a)).compareTo(new BigInteger(Constant.bytes(b)));
            // Adding zero turns -0.0 into 0.0.
            case FLOAT, DOUBLE -> Double.compare(floating(a) + 0.0, floating(b) + 0.0);
        };
    }

    boolean isNaN(@Nullable Constant value) {
        return value != null && (this == FLOAT || this == DOUBLE) && Double.isNaN(floating(value));
    }

    private double floating(Constant value) {
        return this == FLOAT
                ? Float.intBitsToFloat((int) Constant.number(value))
                : Double.longBitsToDouble(Constant.number(value));
    }
}
