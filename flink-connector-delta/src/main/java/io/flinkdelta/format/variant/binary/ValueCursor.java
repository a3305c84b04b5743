package io.flinkdelta.format.variant.binary;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.error.Limits;
import io.flinkdelta.common.types.Micros;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A cursor on one Variant value. A scalar looks the same whether it was decoded from bytes or set from a shredded
 * column, so a conversion's result cannot depend on the shredding.
 */
@Internal
public final class ValueCursor {
    private final MetadataCursor keys;
    private final int depth;
    private @Nullable ValueCursor child;
    private @Nullable EntryCursor entries;

    private ValueType type = ValueType.NULL;
    private long bits;
    private long highBits;
    private int scale;

    private byte[] data = new byte[0];

    /** The offset of the value's header, or -1 if the value was set rather than decoded. */
    private int header = -1;

    private int start;
    private int end;

    private int size;
    private int ids;
    private int idWidth;
    private int offsets;
    private int offsetWidth;

    public ValueCursor(MetadataCursor keys) {
        this(keys, 0);
    }

    private ValueCursor(MetadataCursor keys, int depth) {
        this.keys = keys;
        this.depth = depth;
    }

    /** Moves to the value at an offset, which must end by the limit. */
    public void decode(byte[] bytes, int at, int limit) {
        if (at >= limit) {
            throw VariantEncoding.cutShort();
        }
        if (data != bytes) {
            data = bytes;
        }
        header = at;
        int details = (bytes[at] & 0xFF) >> 2;
        switch (bytes[at] & 3) {
            case VariantEncoding.PRIMITIVE -> decodePrimitive(details, limit);
            case VariantEncoding.SHORT_STRING -> span(ValueType.STRING, at + 1, details, limit);
            case VariantEncoding.OBJECT ->
                decodeContainer(ValueType.OBJECT, details, (details & 16) != 0, (details >> 2 & 3) + 1, limit);
            default -> decodeContainer(ValueType.ARRAY, details, (details & 4) != 0, 0, limit);
        }
    }

    private void decodePrimitive(int id, int limit) {
        ValueType found = ValueType.withId(id);
        span(found, header + 1, found.width, limit);
        // All integer widths share one branch, because the CPU cannot predict which width comes next.
        if (found.isInteger()) {
            bits = VariantEncoding.signed(data, start, found.width);
        } else {
            decodeOther(found, id, limit);
        }
    }

    private void decodeOther(ValueType found, int id, int limit) {
        switch (found) {
            case NULL, UUID -> {}
            case BOOLEAN -> bits = id == ValueType.FALSE_ID ? 0 : 1;
            case BINARY, STRING -> span(found, end, VariantEncoding.unsigned(data, start, Integer.BYTES), limit);
            case DECIMAL4, DECIMAL8, DECIMAL16 -> {
                bits = VariantEncoding.signed(data, start + 1, Math.min(found.width - 1, Long.BYTES));
                highBits = found == ValueType.DECIMAL16
                        ? VariantEncoding.signed(data, end - Long.BYTES, Long.BYTES)
                        : bits >> 63;
                setScale(data[start] & 0xFF);
            }
            default -> setBits(found, VariantEncoding.signed(data, start, found.width));
        }
    }

    private void decodeContainer(ValueType found, int details, boolean isLarge, int widthOfIds, int limit) {
        int countWidth = isLarge ? Integer.BYTES : 1;
        ids = header + 1 + countWidth;
        if (ids > limit) {
            throw VariantEncoding.cutShort();
        }
        size = VariantEncoding.unsigned(data, header + 1, countWidth);
        idWidth = widthOfIds;
        offsetWidth = (details & 3) + 1;
        long tables = (long) size * idWidth + (size + 1L) * offsetWidth;
        if (tables > limit - ids) {
            throw VariantEncoding.cutShort();
        }
        offsets = ids + size * idWidth;
        span(found, ids + (int) tables, offset(size), limit);
    }

    private void span(ValueType found, int from, int length, int limit) {
        if (length > limit - from) {
            throw VariantEncoding.cutShort();
        }
        type = found;
        start = from;
        end = from + length;
    }

    /** Sets the cursor to a null, or to a scalar of up to 64 bits other than a decimal. */
    public void set(ValueType scalar, long value) {
        header = -1;
        setBits(scalar, value);
    }

    /** Sets the cursor to a decimal of up to 128 bits. */
    public void setDecimal(ValueType decimal, long high, long low, int digitsAfterPoint) {
        set(decimal, low);
        highBits = high;
        setScale(digitsAfterPoint);
    }

    /** Sets the cursor to a string, a binary or a UUID. */
    public void setBytes(ValueType scalar, byte[] bytes, int from, int length) {
        header = -1;
        data = bytes;
        span(scalar, from, length, bytes.length);
    }

    private void setBits(ValueType scalar, long value) {
        if (scalar == ValueType.TIME && (value < 0 || value >= Micros.PER_DAY)) {
            throw new FormatException("it holds a time of day of " + value + " microseconds");
        }
        type = scalar;
        bits = value;
    }

    private void setScale(int digitsAfterPoint) {
        if (digitsAfterPoint > VariantEncoding.MAX_DIGITS) {
            throw new FormatException("it holds a decimal of scale " + digitsAfterPoint);
        }
        scale = digitsAfterPoint;
    }

    public ValueType type() {
        return type;
    }

    public MetadataCursor keys() {
        return keys;
    }

    /**
     * Returns a boolean as 0 or 1, an integer, a count of time units, a float's bits, or the low 64 bits of a decimal.
     */
    public long bits() {
        return bits;
    }

    long highBits() {
        return highBits;
    }

    /** Whether a decimal's unscaled value fits in {@link #bits}. */
    public boolean isCompact() {
        return highBits == bits >> 63;
    }

    public int scale() {
        return scale;
    }

    public BigDecimal toDecimal() {
        if (isCompact()) {
            return BigDecimal.valueOf(bits, scale);
        }
        ByteBuffer unscaled =
                ByteBuffer.allocate(2 * Long.BYTES).putLong(highBits).putLong(bits);
        return new BigDecimal(new BigInteger(unscaled.array()), scale);
    }

    /** Returns the value of a float or a double. */
    public double toDouble() {
        return type == ValueType.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    /** The array that holds a string, a binary or a UUID, from {@link #start} to {@link #end}. */
    public byte[] data() {
        return data;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    boolean isEncoded() {
        return header >= 0;
    }

    /** Where an encoded value begins in {@link #data}. It lasts until {@link #end}. */
    int header() {
        return header;
    }

    /** How many fields or elements an object or an array has. */
    public int size() {
        return size;
    }

    int keyId(int field) {
        return VariantEncoding.unsigned(data, ids + field * idWidth, idWidth);
    }

    /** Moves a cursor, which may be this one, to a field or an element. */
    void moveToChild(int position, ValueCursor cursor) {
        int offset = offset(position);
        if (offset >= end - start) {
            throw VariantEncoding.cutShort();
        }
        cursor.decode(data, start + offset, end);
    }

    private int offset(int position) {
        return VariantEncoding.unsigned(data, offsets + position * offsetWidth, offsetWidth);
    }

    /** Returns the reusable cursor for this value's children. {@link #entries} moves the same cursor. */
    public ValueCursor child() {
        if (child == null) {
            if (depth == Limits.JSON_DEPTH) {
                throw new LimitException("it is nested over " + Limits.JSON_DEPTH + " deep");
            }
            child = new ValueCursor(keys, depth + 1);
        }
        return child;
    }

    /** Starts iterating over the fields or elements. That ends any earlier iteration over this cursor's value. */
    public EntryCursor entries() {
        if (entries == null) {
            entries = new EntryCursor(this, child());
        }
        entries.rewind();
        return entries;
    }
}
