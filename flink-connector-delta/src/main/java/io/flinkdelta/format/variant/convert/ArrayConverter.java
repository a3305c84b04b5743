package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.format.variant.binary.EntryCursor;
import io.flinkdelta.format.variant.binary.ValueType;

/** ARRAY takes an array. */
final class ArrayConverter extends RepeatedConverter {
    ArrayConverter(Context place, ArrayOf type) {
        super(place, ValueType.ARRAY, place.childConverter("[*]", type.element()));
    }

    @Override
    void setEntry(int at, EntryCursor entry) {
        child(0).set(at, entry.value());
    }
}
