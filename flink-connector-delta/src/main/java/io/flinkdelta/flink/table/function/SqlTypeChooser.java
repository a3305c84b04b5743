package io.flinkdelta.flink.table.function;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.flink.table.function.ObservedType.ValueKind;
import java.util.EnumSet;
import java.util.Set;
import org.apache.flink.table.utils.EncodingUtils;

/**
 * Chooses a SQL type that fits every value of an {@link ObservedType}. It leaves room for larger numbers than were
 * seen.
 */
final class SqlTypeChooser {
    private static final Set<ValueKind> NUMBERS = EnumSet.of(ValueKind.EXACT, ValueKind.FLOAT, ValueKind.DOUBLE);

    /** Flink holds a decimal in a long up to this precision. */
    private static final int SHORT_DECIMAL = 18;

    private static final int LONG_DECIMAL = 38;

    private SqlTypeChooser() {}

    static String of(ObservedType observed) {
        Set<ValueKind> seen = EnumSet.copyOf(observed.kinds);
        seen.remove(ValueKind.NULL);
        boolean hasContainers = seen.contains(ValueKind.OBJECT) || seen.contains(ValueKind.ARRAY);
        if (seen.isEmpty() || (hasContainers && (seen.size() > 1 || observed.isAtMaxDepth()))) {
            return "VARIANT";
        } else if (seen.size() > 1) {
            return NUMBERS.containsAll(seen) ? "DOUBLE" : "STRING";
        }
        ValueKind only = seen.iterator().next();
        return switch (only) {
            case BOOLEAN, FLOAT, DOUBLE, STRING, DATE, NULL -> only.name();
            case EXACT -> exact(observed);
            case BINARY -> "BYTES";
            case TIMESTAMP -> "TIMESTAMP_LTZ(6)";
            case TIMESTAMP_NTZ -> "TIMESTAMP(6)";
            case ARRAY -> "ARRAY<" + (observed.elements == null ? "VARIANT" : of(observed.elements)) + ">";
            case OBJECT -> object(observed);
        };
    }

    private static String exact(ObservedType observed) {
        int needed = observed.digits + observed.scale;
        if (observed.scale == 0 && !observed.exceedsLong) {
            return "BIGINT";
        }
        int precision = needed <= SHORT_DECIMAL ? SHORT_DECIMAL : LONG_DECIMAL;
        return needed > precision ? "DOUBLE" : "DECIMAL(" + precision + ", " + observed.scale + ")";
    }

    /** Falls back to a MAP if the object has no fields or a blank field name, which a ROW cannot have. */
    private static String object(ObservedType observed) {
        if (observed.fields.isEmpty() || observed.fields.keySet().stream().anyMatch(String::isBlank)) {
            return "MAP<STRING, " + of(observed.allValues()) + ">";
        }
        return observed.fields.entrySet().stream()
                .map(field -> EncodingUtils.escapeIdentifier(field.getKey()) + " " + of(field.getValue()))
                .collect(joining(", ", "ROW<", ">"));
    }
}
