package io.flinkdelta.common.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.common.error.Limits;
import io.flinkdelta.common.types.Constant;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;

/**
 * A vector of variable-length values, each a range of one byte array. The array is either the vector's own, or an
 * immutable one from a dictionary or a constant. That avoids copying dictionary entries.
 */
@Internal
public final class BytesVector extends ValueVector {
    /**
     * A timestamp with nanoseconds is stored as milliseconds plus nanoseconds, because nanoseconds in a long end in the
     * year 2262.
     */
    private static final int TIMESTAMP_BYTES = Long.BYTES + Integer.BYTES;

    private int[] starts = new int[1];
    private int[] lengths = new int[1];
    private byte[] own = new byte[0];
    private int ownSize;
    private long copied;
    private byte[] data = own;
    private MemorySegment[] segments = {MemorySegmentFactory.wrap(data)};
    private int scale;

    /**
     * Creates an empty vector.
     *
     * @param scale see {@link #setScale}
     */
    public BytesVector(int scale) {
        this.scale = scale;
    }

    /** For bulk access. Any write may replace the array. */
    public byte[] data() {
        return data;
    }

    /** For bulk access. {@link #reserve} may replace the array. */
    public int[] starts() {
        return starts;
    }

    /** For bulk access. {@link #reserve} may replace the array. */
    public int[] lengths() {
        return lengths;
    }

    public StringData getString(int index) {
        int slot = index & indexMask;
        return new BinaryStringData(segments, starts[slot], lengths[slot]);
    }

    public String getJavaString(int index) {
        int slot = index & indexMask;
        return new String(data, starts[slot], lengths[slot], UTF_8);
    }

    public byte[] getBytes(int index) {
        int slot = index & indexMask;
        return Arrays.copyOfRange(data, starts[slot], starts[slot] + lengths[slot]);
    }

    public BigDecimal getDecimal(int index) {
        int slot = index & indexMask;
        return new BigDecimal(new BigInteger(data, starts[slot], lengths[slot]), scale);
    }

    /** Where a value begins in {@link #data}. */
    public int start(int index) {
        return starts[index & indexMask];
    }

    public int length(int index) {
        return lengths[index & indexMask];
    }

    /** Compares as unsigned bytes. */
    public int compare(int index, byte[] other) {
        int start = starts[index & indexMask];
        return Arrays.compareUnsigned(data, start, start + lengths[index & indexMask], other, 0, other.length);
    }

    TimestampData getTimestamp(int index) {
        ByteBuffer bytes = ByteBuffer.wrap(data, starts[index & indexMask], TIMESTAMP_BYTES);
        return TimestampData.fromEpochMillis(bytes.getLong(), bytes.getInt());
    }

    public int scale() {
        return scale;
    }

    /**
     * Sets the scale at which decimals are stored. A file from before a type widening has a smaller scale than its
     * column. Rescaling on access avoids a pass that would allocate an object for each value.
     */
    public void setScale(int scale) {
        this.scale = scale;
    }

    /**
     * Makes room for the bytes of further values, and returns where in {@link #data} they go.
     *
     * @param filled how many values the batch has so far; 0 starts a new batch
     */
    public int allocate(int filled, int length) {
        if (filled == 0 || data != own) {
            copyShared(filled);
        }
        return extend(length);
    }

    /** Copies bytes into newly allocated room, and returns their offset in {@link #data}. */
    public int append(int filled, byte[] source, int from, int length) {
        int start = allocate(filled, length);
        System.arraycopy(source, from, data, start, length);
        return start;
    }

    /** Prepares for calls of {@link #set} on any slot, and keeps the values of the first {@code size} slots. */
    public void edit(int size) {
        byte[] source = data;
        ownSize = 0;
        boolean isShared = source != own;
        pointAt(own);
        for (int i = 0; i < size; i++) {
            if (isNull(i)) {
                continue;
            } else if (isShared) {
                set(i, source, starts[i], lengths[i]);
            }
            ownSize = Math.max(ownSize, starts[i] + lengths[i]);
        }
    }

    /** Copies a value into a slot. Call {@link #edit} first. */
    public void set(int slot, byte[] source, int from, int length) {
        starts[slot] = extend(length);
        lengths[slot] = length;
        System.arraycopy(source, from, own, starts[slot], length);
    }

    /** Sets a timestamp that has nanoseconds. Call {@link #edit} first. */
    public void setTimestamp(int slot, long millis, int nanoOfMillisecond) {
        starts[slot] = extend(TIMESTAMP_BYTES);
        lengths[slot] = TIMESTAMP_BYTES;
        ByteBuffer.wrap(own, starts[slot], TIMESTAMP_BYTES).putLong(millis).putInt(nanoOfMillisecond);
    }

    @Override
    public long takeCopiedBytes() {
        long taken = copied;
        copied = 0;
        return taken;
    }

    private void copyShared(int filled) {
        byte[] shared = data;
        ownSize = 0;
        pointAt(own);
        for (int i = 0; i < filled; i++) {
            int start = extend(lengths[i]);
            System.arraycopy(shared, starts[i], own, start, lengths[i]);
            starts[i] = start;
        }
    }

    private int extend(int length) {
        int start = ownSize;
        copied += length;
        if (length > own.length - start) {
            grow((long) start + length);
        }
        ownSize = start + length;
        return start;
    }

    private void grow(long needed) {
        Limits.checkSize("a column's values in some rows", needed, Limits.PAGE_BYTES);
        Limits.checkHeap("a column's values in some rows", needed, 6);
        own = Arrays.copyOf(own, grown(own.length, (int) needed));
        pointAt(own);
    }

    /** Makes the values ranges of an array, which must never change. */
    public void pointAt(byte[] array) {
        if (data != array) {
            data = array;
            segments = new MemorySegment[] {MemorySegmentFactory.wrap(array)};
        }
    }

    @Override
    public void reserve(int capacity) {
        if (starts.length < capacity) {
            starts = Arrays.copyOf(starts, grown(starts.length, capacity));
            lengths = Arrays.copyOf(lengths, starts.length);
        }
    }

    @Override
    public void gather(ValueVector dictionary, int[] ids, int offset, int count) {
        BytesVector entries = (BytesVector) dictionary;
        if (offset == 0) {
            pointAt(entries.data);
        }
        for (int i = 0; i < count; i++) {
            starts[offset + i] = entries.starts[ids[i]];
            lengths[offset + i] = entries.lengths[ids[i]];
        }
        if (data != entries.data) {
            for (int i = offset; i < offset + count; i++) {
                starts[i] = append(i, entries.data, starts[i], lengths[i]);
            }
        }
    }

    @Override
    public void spreadToSlots(int count, boolean[] nulls, int size) {
        reserve(size);
        IntVector.spreadToSlots(starts, count, nulls, size);
        IntVector.spreadToSlots(lengths, count, nulls, size);
    }

    @Override
    public void compactValues(int[] positions, int count) {
        IntVector.compact(starts, positions, count);
        IntVector.compact(lengths, positions, count);
    }

    @Override
    void setFirst(Constant constant) {
        pointAt(((Constant.OfBytes) constant).value());
        starts[0] = 0;
        lengths[0] = data.length;
    }
}
