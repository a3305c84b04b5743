package io.flinkdelta.format.variant.binary;

import io.flinkdelta.common.error.FormatException;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/**
 * Encodes one value. For an object or an array, call {@link #begin}, then {@link #field} or {@link #element} before
 * each child, and then {@link #endObject} or {@link #endArray}. Fields must come in the key order of
 * {@link MetadataCursor}.
 */
@Internal
public final class VariantEncoder {
    private static final BigDecimal DECIMAL16_BOUND = BigDecimal.TEN.pow(VariantEncoding.MAX_DIGITS);

    private final OutputBuffer out = new OutputBuffer();

    /** A stack of the entries of all open containers: each entry's key id, and the offset of its value. */
    private int[] ids = new int[16];

    private int[] starts = new int[16];
    private int entries;

    public void clear() {
        out.size = 0;
        entries = 0;
    }

    /** Moves a cursor to what has been written. */
    public void openCursor(ValueCursor cursor) {
        cursor.decode(out.data, 0, out.size);
    }

    /** Returns a mark to pass when this container ends. */
    public int begin() {
        return entries;
    }

    public void element() {
        field(0);
    }

    public void field(int keyId) {
        if (entries == ids.length) {
            ids = Arrays.copyOf(ids, 2 * entries);
            starts = Arrays.copyOf(starts, 2 * entries);
        }
        ids[entries] = keyId;
        starts[entries++] = out.size;
    }

    public void endArray(int mark) {
        end(mark, VariantEncoding.ARRAY, 0);
    }

    public void endObject(int mark) {
        int idBits = 0;
        for (int i = mark; i < entries; i++) {
            idBits |= ids[i];
        }
        end(mark, VariantEncoding.OBJECT, VariantEncoding.widthOf(idBits));
    }

    /** The header's size depends on the children, so the header is inserted in front of them at the end. */
    private void end(int mark, int basicType, int idWidth) {
        int size = entries - mark;
        int start = size == 0 ? out.size : starts[mark];
        int length = out.size - start;
        int large = size > 0xFF ? 1 : 0;
        int countWidth = size > 0xFF ? Integer.BYTES : 1;
        int offsetWidth = VariantEncoding.widthOf(length);
        int idTable = start + 1 + countWidth;
        int offsetTable = idTable + size * idWidth;
        out.insert(start, offsetTable + (size + 1) * offsetWidth - start);

        int details = basicType == VariantEncoding.OBJECT ? large << 4 | (idWidth - 1) << 2 : large << 2;
        out.data[start] = (byte) ((details | (offsetWidth - 1)) << 2 | basicType);
        VariantEncoding.write(out.data, start + 1, size, countWidth);
        for (int i = 0; i < size; i++) {
            VariantEncoding.write(out.data, idTable + i * idWidth, ids[mark + i], idWidth);
            VariantEncoding.write(out.data, offsetTable + i * offsetWidth, starts[mark + i] - start, offsetWidth);
        }
        VariantEncoding.write(out.data, offsetTable + size * offsetWidth, length, offsetWidth);
        entries = mark;
    }

    /** Appends a value. A decoded value is copied, and a value that was set is encoded. */
    public void add(ValueCursor value) {
        if (value.isEncoded()) {
            out.add(value.data(), value.header(), value.end() - value.header());
            return;
        }
        ValueType type = value.type();
        int length = value.end() - value.start();
        switch (type) {
            case BOOLEAN -> header(value.bits() != 0 ? type.id : ValueType.FALSE_ID);
            case DECIMAL4, DECIMAL8, DECIMAL16 -> addDecimal(value);
            case STRING -> addString(value.data(), value.start(), length);
            case BINARY -> addSized(type, value.data(), value.start(), length);
            case UUID -> {
                header(type.id);
                out.add(value.data(), value.start(), length);
            }
            default -> {
                header(type.id);
                out.addNumber(value.bits(), type.width);
            }
        }
    }

    void addString(byte[] utf8, int from, int length) {
        if (length > VariantEncoding.MAX_SHORT_STRING) {
            addSized(ValueType.STRING, utf8, from, length);
        } else {
            out.add(length << 2 | VariantEncoding.SHORT_STRING);
            out.add(utf8, from, length);
        }
    }

    void addDecimal(ValueCursor decimal) {
        ValueType type = fittingType(decimal);
        header(type.id);
        out.add(decimal.scale());
        out.addNumber(decimal.bits(), Math.min(type.width - 1, Long.BYTES));
        if (type == ValueType.DECIMAL16) {
            out.addNumber(decimal.highBits(), Long.BYTES);
        }
    }

    /** A decimal's own type, or a wider one if it has more digits than that type allows. */
    private static ValueType fittingType(ValueCursor decimal) {
        if (!decimal.isCompact()) {
            if (decimal.toDecimal().movePointRight(decimal.scale()).abs().compareTo(DECIMAL16_BOUND) >= 0) {
                throw new FormatException("it holds a decimal of over " + VariantEncoding.MAX_DIGITS + " digits");
            }
        } else if (decimal.type() == ValueType.DECIMAL4 && fits(decimal, 9, 1_000_000_000L)) {
            return ValueType.DECIMAL4;
        } else if (decimal.type() != ValueType.DECIMAL16 && fits(decimal, 18, 1_000_000_000_000_000_000L)) {
            return ValueType.DECIMAL8;
        }
        return ValueType.DECIMAL16;
    }

    private static boolean fits(ValueCursor decimal, int digits, long bound) {
        return decimal.scale() <= digits && -bound < decimal.bits() && decimal.bits() < bound;
    }

    private void addSized(ValueType type, byte[] bytes, int from, int length) {
        header(type.id);
        out.addNumber(length, Integer.BYTES);
        out.add(bytes, from, length);
    }

    private void header(int id) {
        out.add(id << 2 | VariantEncoding.PRIMITIVE);
    }
}
