package io.flinkdelta.format.variant.convert;

import io.flinkdelta.format.variant.binary.ValueCursor;
import java.util.Locale;
import java.util.Set;

/** Casts to BOOLEAN as Spark does. A number is true unless it is zero. */
final class BooleanCast extends VariantConverter {
    private static final Set<String> TRUE = Set.of("t", "true", "y", "yes", "1");
    private static final Set<String> FALSE = Set.of("f", "false", "n", "no", "0");

    BooleanCast(Context context) {
        super(context);
    }

    @Override
    boolean convert(int slot, ValueCursor value) {
        return switch (value.type()) {
            case BOOLEAN, INT8, INT16, INT32, INT64 -> store(slot, value.bits() != 0 ? 1 : 0);
            case DECIMAL4, DECIMAL8, DECIMAL16 -> store(slot, value.bits() != 0 || !value.isCompact() ? 1 : 0);
            case FLOAT, DOUBLE -> store(slot, value.toDouble() != 0 ? 1 : 0);
            case STRING -> {
                String word = TrimmedString.withoutControls(value).toLowerCase(Locale.ROOT);
                yield TRUE.contains(word) ? store(slot, 1) : FALSE.contains(word) && store(slot, 0);
            }
            default -> false;
        };
    }
}
