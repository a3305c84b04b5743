package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.format.variant.binary.EntryCursor;
import io.flinkdelta.format.variant.binary.ValueType;

/** Converts a Variant array to an ARRAY. */
final class ArrayConverter extends RepeatedConverter {
    ArrayConverter(Context context, ArrayOf type) {
        super(context, ValueType.ARRAY, context.childConverter("[*]", type.element()));
    }

    @Override
    void setEntry(int at, EntryCursor entry) {
        child(0).set(at, entry.value());
    }
}
