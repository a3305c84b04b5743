package io.flinkdelta.format.variant.infer;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.format.variant.infer.ObservedType.ValueKind;
import java.util.EnumSet;
import java.util.Set;
import org.apache.flink.annotation.Internal;

/**
 * Chooses a type that takes every value of an {@link ObservedType}. It leaves room for larger numbers than were seen.
 */
@Internal
public enum ViewTypeChooser {
    /** Scalars of mixed kinds become strings, and numbers that no DECIMAL holds are rounded. */
    CONVERTING,
    /** Such values stay VARIANT. */
    LOSSLESS;

    private static final Set<ValueKind> NUMBERS = EnumSet.of(ValueKind.EXACT, ValueKind.FLOAT, ValueKind.DOUBLE);
    private static final Primitive VARIANT = Primitive.of(TypeKind.VARIANT);

    /** Flink holds a decimal in a long up to this precision. */
    private static final int SHORT_DECIMAL = 18;

    private static final int LONG_DECIMAL = 38;

    /** A double keeps every decimal of this many digits. */
    private static final int DOUBLE_DIGITS = 15;

    public ColumnType choose(ObservedType observed) {
        Set<ValueKind> seen = EnumSet.copyOf(observed.kinds);
        seen.remove(ValueKind.NULL);
        boolean hasContainers = seen.contains(ValueKind.OBJECT) || seen.contains(ValueKind.ARRAY);
        if (seen.isEmpty() || (hasContainers && (seen.size() > 1 || observed.isAtMaxDepth()))) {
            return VARIANT;
        } else if (seen.size() > 1) {
            return NUMBERS.containsAll(seen)
                    ? floating(observed)
                    : this == LOSSLESS ? VARIANT : Primitive.of(TypeKind.STRING);
        }
        ValueKind only = seen.iterator().next();
        return switch (only) {
            case EXACT -> exact(observed);
            case ARRAY -> new ArrayOf(observed.elements == null ? VARIANT : choose(observed.elements), true);
            case OBJECT -> object(observed);
            default -> Primitive.of(TypeKind.valueOf(only.name()));
        };
    }

    private Primitive exact(ObservedType observed) {
        int needed = observed.digits + observed.scale;
        if (observed.scale == 0 && !observed.exceedsLong) {
            return Primitive.of(TypeKind.LONG);
        }
        int precision = needed <= SHORT_DECIMAL ? SHORT_DECIMAL : LONG_DECIMAL;
        return needed > precision ? floating(observed) : Primitive.decimal(precision, observed.scale);
    }

    private Primitive floating(ObservedType observed) {
        return this == LOSSLESS && observed.digits + observed.scale > DOUBLE_DIGITS
                ? VARIANT
                : Primitive.of(TypeKind.DOUBLE);
    }

    /** Falls back to a MAP if the object has no fields or a blank field name, which a ROW cannot have. */
    private ColumnType object(ObservedType observed) {
        if (observed.fields.isEmpty() || observed.fields.keySet().stream().anyMatch(String::isBlank)) {
            return new MapOf(Primitive.of(TypeKind.STRING), choose(observed.allValues()), true);
        }
        return new Struct(observed.fields.entrySet().stream()
                .map(field -> Field.of(field.getKey(), choose(field.getValue())))
                .toList());
    }
}
