package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.error.FormatException;
import java.util.Arrays;

/** Decodes the RLE and bit-packing hybrid, which holds levels, dictionary ids and booleans. */
final class RleDecoder {
    /** This many packed values always take a whole number of bytes. */
    private static final int GROUP = 8;

    private static final int WIDEST_IN_GROUPS = 16;

    private final ByteCursor input;
    private final int width;
    private final int mask;

    private int leftInRun;
    private boolean packed;
    private int repeated;
    private long bitPosition;

    RleDecoder(ByteCursor input, int width) {
        if (width > Integer.SIZE) {
            throw new FormatException("a page packs values of " + width + " bits");
        }
        this.input = input;
        this.width = width;
        this.mask = (int) ((1L << width) - 1);
    }

    void read(int[] into, int offset, int count) {
        int end = offset + count;
        for (int next = offset; next < end; ) {
            if (leftInRun == 0) {
                startRun();
            }
            int length = Math.min(leftInRun, end - next);
            if (packed) {
                unpack(into, next, length);
            } else {
                Arrays.fill(into, next, next + length, repeated);
            }
            leftInRun -= length;
            next += length;
        }
    }

    void skip(int count) {
        for (int left = count; left > 0; ) {
            if (leftInRun == 0) {
                startRun();
            }
            int length = Math.min(leftInRun, left);
            bitPosition += (long) length * width;
            leftInRun -= length;
            left -= length;
        }
    }

    /**
     * If the next {@code count} values are all in one repeated run, skips them and returns their value. Returns -1
     * otherwise, or if the value exceeds {@code greatest}.
     */
    int skipRun(int count, int greatest) {
        if (leftInRun == 0) {
            startRun();
        }
        if (packed || repeated > greatest || leftInRun < count) {
            return -1;
        }
        leftInRun -= count;
        return repeated;
    }

    private void startRun() {
        long header = input.readVarint();
        long length = Math.min(header >>> 1, Integer.MAX_VALUE);
        packed = (header & 1) != 0;
        if (packed) {
            // Some writers leave out the padding of the last group.
            long bytes = Math.min(length * width, input.remaining());
            bitPosition = 8L * input.take(bytes);
            length = width == 0 ? 8 * length : 8 * bytes / width;
        } else {
            repeated = 0;
            for (int shift = 0; shift < width; shift += 8) {
                repeated |= input.readByte() << shift;
            }
        }
        leftInRun = (int) Math.min(length, Integer.MAX_VALUE);
    }

    private void unpack(int[] into, int offset, int count) {
        int next = offset;
        int end = offset + count;
        if (width <= WIDEST_IN_GROUPS) {
            while (next < end && (bitPosition & 7) != 0) {
                into[next++] = unpackOne();
            }
            int groups = (end - next) / GROUP;
            unpackGroups(into, next, groups);
            next += groups * GROUP;
        }
        while (next < end) {
            into[next++] = unpackOne();
        }
    }

    private int unpackOne() {
        long bits = ByteCursor.longAt(input.data(), (int) (bitPosition >>> 3)) >>> (bitPosition & 7);
        bitPosition += width;
        return (int) bits & mask;
    }

    /** The position must be on a byte boundary. Each half of a group then takes one load. */
    private void unpackGroups(int[] into, int offset, int groups) {
        byte[] data = input.data();
        int width = this.width;
        int mask = this.mask;
        int from = (int) (bitPosition >>> 3);
        for (int to = offset; to < offset + groups * GROUP; to += GROUP, from += width) {
            long low = ByteCursor.longAt(data, from);
            long high = ByteCursor.longAt(data, from + (width >>> 1)) >>> (4 * (width & 1));
            for (int i = 0; i < GROUP / 2; i++, low >>>= width, high >>>= width) {
                into[to + i] = (int) low & mask;
                into[to + i + GROUP / 2] = (int) high & mask;
            }
        }
        bitPosition += (long) groups * GROUP * width;
    }
}
