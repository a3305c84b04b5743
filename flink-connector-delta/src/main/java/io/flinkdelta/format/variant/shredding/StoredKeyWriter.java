package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueWriter;
import io.flinkdelta.format.variant.binary.VariantEncoder;

/** Encodes a rebuilt value under its stored metadata, and keeps the types of its scalars. */
record StoredKeyWriter(VariantEncoder encoder, FieldIdCache keyIds) implements ValueWriter {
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
}
