package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import io.flinkdelta.format.variant.binary.VariantJsonWriter;

/** Converts a binary to BYTES, or any value to text. Text that is longer than a VARCHAR allows is a mismatch. */
class BytesConverter extends VariantConverter {
    private final Primitive type;
    private final boolean isJson;
    private final VariantJsonWriter json = new VariantJsonWriter();

    /** With {@code isJson}, a string keeps its quotes and a Variant null is the text null. */
    BytesConverter(Context context, Primitive type, boolean isJson) {
        super(context);
        this.type = type;
        this.isJson = isJson;
    }

    @Override
    boolean keepsNull() {
        return isJson;
    }

    @Override
    boolean convert(int slot, ValueCursor value) {
        if (type.is(TypeKind.BINARY)) {
            return value.type() == ValueType.BINARY && copy(slot, value.data(), value.start(), value.end());
        } else if (isJson) {
            json.write(value);
        } else if (value.type() == ValueType.STRING) {
            return copyText(slot, value.data(), value.start(), value.end());
        } else {
            json.writeBare(value);
        }
        return copyText(slot, json.data(), 0, json.length());
    }

    final boolean copyText(int slot, byte[] utf8, int start, int end) {
        int excess = end - start - type.precision();
        for (int at = start; excess > 0 && at < end; at++) {
            boolean continuesCharacter = (utf8[at] & 0xC0) == 0x80;
            excess -= continuesCharacter ? 1 : 0;
        }
        return excess <= 0 && copy(slot, utf8, start, end);
    }

    final boolean copy(int slot, byte[] bytes, int start, int end) {
        ((BytesVector) vector()).set(slot, bytes, start, end - start);
        return true;
    }
}
