package io.flinkdelta.format.variant.convert;

import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;

/** BOOLEAN takes a boolean, or the word for one in any letter case. */
final class BooleanConverter extends VariantConverter {
    BooleanConverter(Context place) {
        super(place);
    }

    @Override
    boolean convert(int slot, ValueCursor value) {
        if (value.type() == ValueType.BOOLEAN) {
            return store(slot, value.bits());
        }
        return value.type() == ValueType.STRING
                && (TrimmedString.equalsIgnoreCase(value, "true")
                        ? store(slot, 1)
                        : TrimmedString.equalsIgnoreCase(value, "false") && store(slot, 0));
    }
}
