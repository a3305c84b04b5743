package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.error.FormatException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.flink.annotation.Internal;

/**
 * Reads a range of an array, and never past it. Buffers are reused, so the bytes after the range belong to another
 * page.
 */
@Internal
public final class ByteCursor {
    /** This many spare bytes must follow the range, so that a long can be loaded from any position in it. */
    public static final int PADDING = 16;

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] data;
    private final int end;
    private int position;

    public ByteCursor(byte[] data, int start, int length) {
        this.data = data;
        this.position = start;
        this.end = start + length;
    }

    public static int intAt(byte[] data, int offset) {
        return (int) INTS.get(data, offset);
    }

    public static long longAt(byte[] data, int offset) {
        return (long) LONGS.get(data, offset);
    }

    public byte[] data() {
        return data;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    /** Skips some bytes and returns the offset of the first. */
    public int take(long length) {
        if (length < 0 || length > end - position) {
            throw new FormatException("a page ends before its values do");
        }
        int start = position;
        position += (int) length;
        return start;
    }

    /** Skips some bytes and returns a cursor on them. */
    public ByteCursor slice(long length) {
        return new ByteCursor(data, take(length), (int) length);
    }

    ByteCursor copy() {
        return new ByteCursor(data, position, remaining());
    }

    int readByte() {
        return data[take(1)] & 0xFF;
    }

    int readInt() {
        return intAt(data, take(Integer.BYTES));
    }

    long readVarint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new FormatException("a page holds a number of more than 64 bits");
    }

    long readZigZag() {
        long value = readVarint();
        return (value >>> 1) ^ -(value & 1);
    }
}
