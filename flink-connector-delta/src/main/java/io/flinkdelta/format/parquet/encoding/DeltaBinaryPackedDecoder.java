package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.vector.IntVector;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.ValueVector;

/**
 * Decodes DELTA_BINARY_PACKED: a first value, then blocks of bit-packed differences. The sums may overflow by design.
 */
final class DeltaBinaryPackedDecoder implements ValueDecoder {
    private final ByteCursor input;
    private final int miniblocksPerBlock;
    private final int miniblockSize;

    private long value;
    private boolean started;
    private long notInMiniblocks;
    private long minDelta;
    private int widthsOffset;
    private int miniblock;
    private int leftInMiniblock;
    private int width;
    private long mask;
    private long bitPosition;

    DeltaBinaryPackedDecoder(ByteCursor input) {
        this.input = input;
        long blockSize = input.readVarint();
        long miniblocks = input.readVarint();
        long total = input.readVarint();
        if (blockSize <= 0
                || blockSize > Integer.MAX_VALUE
                || miniblocks <= 0
                || miniblocks > blockSize
                || blockSize % (8 * miniblocks) != 0
                || total < 0) {
            throw new FormatException("a DELTA_BINARY_PACKED page has an invalid header");
        }
        miniblocksPerBlock = (int) miniblocks;
        miniblockSize = (int) (blockSize / miniblocks);
        miniblock = miniblocksPerBlock;
        value = input.readZigZag();
        started = total == 0;
        notInMiniblocks = Math.max(total - 1, 0);
    }

    /** Returns a decoder for the values at the cursor, and moves the cursor past them. */
    static DeltaBinaryPackedDecoder takeFrom(ByteCursor page) {
        DeltaBinaryPackedDecoder decoder = new DeltaBinaryPackedDecoder(page.copy());
        DeltaBinaryPackedDecoder skipper = new DeltaBinaryPackedDecoder(page);
        while (skipper.notInMiniblocks > 0) {
            skipper.startMiniblock();
        }
        return decoder;
    }

    @Override
    public void read(ValueVector into, int offset, int count) {
        if (into instanceof IntVector ints) {
            read(ints.values(), offset, count);
            return;
        }
        long[] values = ((LongVector) into).values();
        for (int i = offset; i < offset + count; i++) {
            values[i] = next();
        }
    }

    void read(int[] into, int offset, int count) {
        for (int i = offset; i < offset + count; i++) {
            into[i] = (int) next();
        }
    }

    @Override
    public void skip(int count) {
        for (int i = 0; i < count; i++) {
            next();
        }
    }

    long next() {
        if (leftInMiniblock == 0) {
            if (!started) {
                started = true;
                return value;
            }
            startMiniblock();
        }
        leftInMiniblock--;
        int offset = (int) (bitPosition >>> 3);
        int shift = (int) (bitPosition & 7);
        long bits = ByteCursor.longAt(input.data(), offset) >>> shift;
        if (shift + width > Long.SIZE) {
            bits |= ByteCursor.longAt(input.data(), offset + Long.BYTES) << (Long.SIZE - shift);
        }
        bitPosition += width;
        value += minDelta + (bits & mask);
        return value;
    }

    private void startMiniblock() {
        if (miniblock == miniblocksPerBlock) {
            minDelta = input.readZigZag();
            widthsOffset = input.take(miniblocksPerBlock);
            miniblock = 0;
        }
        width = input.data()[widthsOffset + miniblock++] & 0xFF;
        leftInMiniblock = (int) Math.min(miniblockSize, notInMiniblocks);
        if (width > Long.SIZE || leftInMiniblock == 0) {
            throw new FormatException("a DELTA_BINARY_PACKED page lacks some of its values");
        }
        notInMiniblocks -= leftInMiniblock;
        mask = width == Long.SIZE ? -1 : (1L << width) - 1;
        long used = ((long) leftInMiniblock * width + 7) / 8;
        long padded = (long) miniblockSize * width / 8;
        bitPosition = 8L * input.take(Math.max(used, Math.min(padded, input.remaining())));
    }
}
