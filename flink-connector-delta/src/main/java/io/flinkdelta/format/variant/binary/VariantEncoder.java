package io.flinkdelta.format.variant.binary;

import io.flinkdelta.common.error.FormatException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.UUID;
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

    /** The offset and the number of the key ids of each object, in the order in which the objects ended. */
    private int[] idTables = new int[16];

    private int[] idCounts = new int[16];
    private int objects;

    public void clear() {
        out.size = 0;
        objects = 0;
        entries = 0;
    }

    /** Moves a cursor to what has been written. */
    public void openCursor(ValueCursor cursor) {
        cursor.decode(out.data, 0, out.size);
    }

    int size() {
        return out.size;
    }

    byte[] toBytes() {
        return Arrays.copyOf(out.data, out.size);
    }

    /** Replaces each key id that was passed to {@link #field} with its entry in a table. All ids must fit a byte. */
    void replaceIds(int[] table) {
        byte[] data = out.data;
        for (int object = 0; object < objects; object++) {
            for (int at = idTables[object], end = at + idCounts[object]; at < end; at++) {
                data[at] = (byte) table[data[at] & 0xFF];
            }
        }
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
        int header = offsetTable + (size + 1) * offsetWidth - start;
        out.insert(start, header);
        for (int inner = objects - 1; inner >= 0 && idTables[inner] > start; inner--) {
            idTables[inner] += header;
        }
        if (idWidth > 0 && size > 0) {
            addIdTable(idTable, size);
        }

        int details = basicType == VariantEncoding.OBJECT ? large << 4 | (idWidth - 1) << 2 : large << 2;
        out.data[start] = (byte) ((details | (offsetWidth - 1)) << 2 | basicType);
        VariantEncoding.write(out.data, start + 1, size, countWidth);
        writeTable(idTable, ids, mark, 0, idWidth);
        writeTable(offsetTable, starts, mark, start, offsetWidth);
        VariantEncoding.write(out.data, offsetTable + size * offsetWidth, length, offsetWidth);
        entries = mark;
    }

    private void writeTable(int at, int[] numbers, int mark, int base, int width) {
        byte[] data = out.data;
        if (width == 1) {
            for (int i = mark; i < entries; i++) {
                data[at + i - mark] = (byte) (numbers[i] - base);
            }
        } else if (width > 1) {
            for (int i = mark; i < entries; i++) {
                VariantEncoding.write(data, at + (i - mark) * width, numbers[i] - base, width);
            }
        }
    }

    private void addIdTable(int at, int count) {
        if (objects == idTables.length) {
            idTables = Arrays.copyOf(idTables, 2 * objects);
            idCounts = Arrays.copyOf(idCounts, 2 * objects);
        }
        idTables[objects] = at;
        idCounts[objects++] = count;
    }

    /** Appends an integer in its narrowest type. Widths vary from row to row, so no branch depends on the width. */
    void addInteger(long number) {
        int extraBytes = (Long.SIZE - Long.numberOfLeadingZeros(number ^ number >> 63)) >> 3;
        int doublings = Integer.SIZE - Integer.numberOfLeadingZeros(extraBytes);
        header(ValueType.INT8.id + doublings);
        out.addNumber(number, 1 << doublings);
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
