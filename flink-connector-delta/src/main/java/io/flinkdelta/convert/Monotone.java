package io.flinkdelta.convert;

import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.Constant;
import io.flinkdelta.variant.Value;
import io.flinkdelta.variant.ValueType;
import io.flinkdelta.vector.ValueVector;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The conversions that turn bounds of Variant values into bounds of a view. */
@Internal
public final class Monotone {
    private Monotone() {}

    /** Whether, of the values that fit the declared type, a greater one never becomes the lesser. */
    public static boolean keepsOrder(ValueType stored, Primitive declared) {
        return switch (declared.kind()) {
            case BYTE, SHORT, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL ->
                stored.isInteger() || stored.isDecimal() || stored == ValueType.FLOAT || stored == ValueType.DOUBLE;
            case BOOLEAN -> stored == ValueType.BOOLEAN;
            case STRING -> stored == ValueType.STRING;
            case BINARY -> stored == ValueType.BINARY;
            case DATE -> stored == ValueType.DATE;
            case TIMESTAMP, TIMESTAMP_NTZ ->
                !declared.hasNanos() && (stored == ValueType.TIMESTAMP || stored == ValueType.TIMESTAMP_NTZ);
            case TIME, VOID, VARIANT -> false;
        };
    }

    /** Converts as a view does. Returns null if the value does not fit. */
    public static @Nullable Constant convert(Value value, Primitive declared) {
        ValueVector converted = ValueVector.of(declared);
        Target target = Target.of(declared, "", (path, type, found) -> {});
        target.begin(converted);
        target.reserve(1);
        target.set(0, value);
        return converted.isNull(0) ? null : converted.getConstant(0, declared);
    }
}
