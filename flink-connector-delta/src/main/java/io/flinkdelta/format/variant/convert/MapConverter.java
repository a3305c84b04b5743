package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.format.variant.binary.EntryCursor;
import io.flinkdelta.format.variant.binary.MetadataCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;

/** Converts a Variant object to a MAP. */
final class MapConverter extends RepeatedConverter {
    private final ValueCursor key = new ValueCursor(new MetadataCursor());

    MapConverter(Context context, MapOf type) {
        super(
                context,
                ValueType.OBJECT,
                context.childConverter("", type.key()),
                context.childConverter(".*", type.value()));
    }

    @Override
    void setEntry(int at, EntryCursor entry) {
        MetadataCursor keys = entry.value().keys();
        int start = keys.start(entry.keyId());
        key.setBytes(ValueType.STRING, keys.data(), start, keys.end(entry.keyId()) - start);
        child(0).set(at, key);
        child(1).set(at, entry.value());
    }
}
