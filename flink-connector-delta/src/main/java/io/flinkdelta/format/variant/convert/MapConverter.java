package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.format.variant.binary.EntryCursor;
import io.flinkdelta.format.variant.binary.MetadataCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;

/** MAP takes an object. */
final class MapConverter extends RepeatedConverter {
    private final ValueCursor key = new ValueCursor(new MetadataCursor());

    MapConverter(Context place, MapOf type) {
        super(place, ValueType.OBJECT, place.childConverter("", type.key()), place.childConverter(".*", type.value()));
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
