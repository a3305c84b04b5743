package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueWriter;
import io.flinkdelta.format.variant.binary.VariantEncoder;

/** Encodes a rebuilt value under its stored metadata, and keeps the types of its scalars. */
record StoredKeyWriter(VariantEncoder encoder, FieldIdCache keyIds) implements ValueWriter {
    @Override
    public int begin() {
        return encoder.begin();
    }

    @Override
    public void element() {
        encoder.element();
    }

    @Override
    public void storedField(int keyId) {
        encoder.field(keyId);
    }

    @Override
    public void namedField(int position) {
        encoder.field(keyIds.idOf(position));
    }

    @Override
    public void add(ValueCursor value) {
        encoder.add(value);
    }

    @Override
    public void endArray(int mark) {
        encoder.endArray(mark);
    }

    @Override
    public void endObject(int mark) {
        encoder.endObject(mark);
    }
}
