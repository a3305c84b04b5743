package io.flinkdelta.format.variant.convert;

import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;

/** Converts a boolean, or the string "true" or "false" in any letter case, to a BOOLEAN. */
final class BooleanConverter extends VariantConverter {
    BooleanConverter(Context context) {
        super(context);
    }

    @Override
    boolean convert(int slot, ValueCursor value) {
        if (value.type() == ValueType.BOOLEAN) {
            return store(slot, value.bits());
        }
        return value.type() == ValueType.STRING
                && !isLossless()
                && (TrimmedString.equalsIgnoreCase(value, "true")
                        ? store(slot, 1)
                        : TrimmedString.equalsIgnoreCase(value, "false") && store(slot, 0));
    }
}
