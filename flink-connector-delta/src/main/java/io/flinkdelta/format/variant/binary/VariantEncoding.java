package io.flinkdelta.format.variant.binary;

import io.flinkdelta.common.error.FormatException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The constants and the little-endian numbers of the encoding. */
final class VariantEncoding {
    /** The low two bits of a value's header. */
    static final int PRIMITIVE = 0;

    static final int SHORT_STRING = 1;
    static final int OBJECT = 2;
    static final int ARRAY = 3;

    static final int MAX_SHORT_STRING = 63;
    static final int MAX_DIGITS = 38;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private VariantEncoding() {}

    /** Reads a count, an id or an offset of 1 to 4 bytes. */
    static int unsigned(byte[] data, int at, int width) {
        int value = (int) bytesAt(data, at) & (-1 >>> (Integer.SIZE - 8 * width));
        if (value < 0) {
            throw cutShort();
        }
        return value;
    }

    /** Reads a number of 1 to 8 bytes. */
    static long signed(byte[] data, int at, int width) {
        int unused = Long.SIZE - 8 * width;
        return bytesAt(data, at) << unused >> unused;
    }

    /** Loads eight bytes whatever the width. Widths vary from row to row, so a branch on the width would cost more. */
    private static long bytesAt(byte[] data, int at) {
        if (at <= data.length - Long.BYTES) {
            return (long) LONGS.get(data, at);
        }
        long bytes = 0;
        for (int i = data.length - 1; i >= at; i--) {
            bytes = bytes << 8 | (data[i] & 0xFF);
        }
        return bytes;
    }

    static void write(byte[] data, int at, long value, int width) {
        for (int i = 0; i < width; i++) {
            data[at + i] = (byte) (value >> (8 * i));
        }
    }

    static void writeLong(byte[] data, int at, long value) {
        LONGS.set(data, at, value);
    }

    /** How many bytes an unsigned number needs. */
    static int widthOf(int value) {
        return Math.max(1, (Integer.SIZE - Integer.numberOfLeadingZeros(value) + 7) / 8);
    }

    static FormatException cutShort() {
        return new FormatException("a length or an offset points past the end of its bytes");
    }
}
