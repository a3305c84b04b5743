package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import java.time.ZoneOffset;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Converts the minimum and maximum of stored Variant values to bounds in the declared type. */
@Internal
public final class BoundsConverter {
    private BoundsConverter() {}

    /** Whether the conversion keeps the order of all the values that fit the declared type. */
    public static boolean preservesOrder(ValueType stored, Primitive declared, VariantRules rules) {
        return switch (declared.kind()) {
            case BYTE, SHORT, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL ->
                stored.isInteger() || stored.isDecimal() || stored == ValueType.FLOAT || stored == ValueType.DOUBLE;
            case BOOLEAN -> stored == ValueType.BOOLEAN;
            case STRING -> stored == ValueType.STRING;
            case BINARY -> stored == ValueType.BINARY;
            case DATE -> stored == ValueType.DATE;
            case TIMESTAMP, TIMESTAMP_NTZ -> !declared.hasNanos() && keepsMicros(stored, declared, rules);
            case TIME, VOID, VARIANT -> false;
        };
    }

    /** Whether a stored timestamp becomes the declared one without a shift between zones. */
    static boolean keepsMicros(ValueType stored, Primitive declared, VariantRules rules) {
        return (stored == ValueType.TIMESTAMP || stored == ValueType.TIMESTAMP_NTZ)
                && (TimeConverter.isOfOwnKind(stored, declared)
                        || (!rules.isLossless() && rules.zone().equals(ZoneOffset.UTC)));
    }

    /** Converts a bound as a row's value would be converted. Returns null if the value does not fit. */
    public static @Nullable Constant convert(ValueCursor value, Primitive declared, VariantRules rules) {
        ValueVector converted = ValueVector.of(declared);
        VariantConverter converter = VariantConverter.of(declared, rules, "", (path, type, found) -> {});
        converter.begin(converted);
        converter.reserve(1);
        converter.set(0, value);
        return converted.isNull(0) ? null : converted.getConstant(0, declared);
    }
}
