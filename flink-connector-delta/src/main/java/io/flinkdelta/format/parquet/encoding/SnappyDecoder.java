package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.error.FormatException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;

/**
 * Decodes Snappy's raw format, which takes half of a scan's time. A block is its length, and then elements: literal
 * bytes, or copies of earlier output. See docs/architecture.md for why this is not a library's decoder.
 */
@Internal
public final class SnappyDecoder {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** The low two bits of an element's tag. The other values are copies, and say how their offset is stored. */
    private static final int LITERAL = 0;

    private static final int COPY_1 = 1;
    private static final int COPY_2 = 2;

    /** A longer literal has its length in the bytes after its tag. */
    private static final int MAX_SHORT_LITERAL = 60;

    private static final int MAX_COPY = 64;

    /** One turn of the fast loop reads or writes fewer bytes than this, since it moves whole words. */
    private static final int FAST_MARGIN = 2 * (MAX_COPY + Long.BYTES);

    /**
     * For each tag, a copy's length in bits 0 to 7, the high bits of its offset in bits 8 to 10, and the mask of its
     * stored offset from bit 16 on. The entry is 0 for a tag that the fast loop does not take as a copy.
     */
    private static final int[] COPIES = IntStream.range(0, 256)
            .map(tag -> switch (tag & 3) {
                case COPY_1 -> 0xFF << 16 | (tag >> 5) << 8 | ((tag >> 2 & 7) + 4);
                case COPY_2 -> 0xFFFF << 16 | ((tag >> 2) + 1);
                default -> 0;
            })
            .toArray();

    private final ByteCursor block;
    private final byte[] output;
    private final int size;
    private int written;

    private SnappyDecoder(ByteCursor block, byte[] output, int size) {
        this.block = block;
        this.output = output;
        this.size = size;
    }

    /** Writes at most {@code size} bytes. Returns {@code size} only if the block has exactly that length. */
    public static int decompress(ByteCursor page, byte[] into, int size) {
        SnappyDecoder decoder = new SnappyDecoder(page.copy(), into, size);
        if (decoder.block.readVarint() != size) {
            return -1;
        }
        while (decoder.block.remaining() > 0) {
            decoder.decodeFast();
            decoder.decodeElement();
        }
        return decoder.written;
    }

    /**
     * Decodes common elements until another kind comes, or the end is near. Each turn takes a literal, if there is one,
     * and then a copy. That order is predictable in a page of numbers, while the kind of a copy is not, and so has no
     * branch.
     */
    private void decodeFast() {
        byte[] in = block.data();
        byte[] out = output;
        int from = block.position();
        int to = written;
        for (int inLimit = from + block.remaining() - FAST_MARGIN, outLimit = size - FAST_MARGIN;
                from < inLimit && to < outLimit; ) {
            int word = ByteCursor.intAt(in, from);
            if ((word & 3) == LITERAL) {
                int length = (word >>> 2 & 63) + 1;
                if (length > MAX_SHORT_LITERAL) {
                    break;
                }
                moveWord(in, from + 1, out, to);
                for (int i = Long.BYTES; i < length; i += 2 * Long.BYTES) {
                    moveTwoWords(in, from + 1 + i, out, to + i);
                }
                to += length;
                from += length + 1;
                word = ByteCursor.intAt(in, from);
            }
            int copy = COPIES[word & 0xFF];
            int length = copy & 0xFF;
            int offset = (word >>> 8 & copy >>> 16) + (copy & 0x700);
            if (((offset - 1) | (to - offset)) < 0) {
                break;
            } else if (offset < Math.min(length, Long.BYTES)) {
                repeat(out, to, offset, length);
            } else {
                copyWords(out, to - offset, to, length);
            }
            to += length;
            from += 1 + (word & 3);
        }
        block.take(from - block.position());
        written = to;
    }

    private static void copyWords(byte[] out, int from, int to, int length) {
        moveTwoWords(out, from, out, to);
        if (length > 16) {
            moveTwoWords(out, from + 16, out, to + 16);
            if (length > 32) {
                moveTwoWords(out, from + 32, out, to + 32);
                moveTwoWords(out, from + 48, out, to + 48);
            }
        }
    }

    /** Repeats the last {@code period} bytes, which are fewer than a word has. */
    private static void repeat(byte[] out, int to, int period, int length) {
        long pattern = ByteCursor.longAt(out, to - period) & ((1L << (Byte.SIZE * period)) - 1);
        for (int filled = period; filled < Long.BYTES; filled *= 2) {
            pattern |= pattern << (Byte.SIZE * filled);
        }
        for (int i = 0, step = Long.BYTES - Long.BYTES % period; i < length; i += step) {
            LONGS.set(out, to + i, pattern);
        }
    }

    private static void moveWord(byte[] source, int from, byte[] target, int to) {
        LONGS.set(target, to, (long) LONGS.get(source, from));
    }

    private static void moveTwoWords(byte[] source, int from, byte[] target, int to) {
        moveWord(source, from, target, to);
        moveWord(source, from + Long.BYTES, target, to + Long.BYTES);
    }

    /** Decodes one element of any kind, and checks it against both ends. */
    private void decodeElement() {
        int tag = block.readByte();
        long length = (tag >> 2) + 1L;
        if ((tag & 3) == LITERAL) {
            length = length > MAX_SHORT_LITERAL ? readNumber((int) length - MAX_SHORT_LITERAL) + 1 : length;
            System.arraycopy(block.data(), block.take(length), output, claim(length), (int) length);
            return;
        }
        length = (tag & 3) == COPY_1 ? COPIES[tag] & 0xFF : length;
        long offset = (COPIES[tag] & 0x700) + readNumber(1 << ((tag & 3) - 1));
        if (offset == 0 || offset > written) {
            throw new FormatException("a copy starts outside its block");
        }
        for (int to = claim(length); to < written; to++) {
            output[to] = output[to - (int) offset];
        }
    }

    private long readNumber(int bytes) {
        long number = 0;
        for (int i = 0; i < bytes; i++) {
            number |= (long) block.readByte() << (Byte.SIZE * i);
        }
        return number;
    }

    /** Returns where the next bytes go. */
    private int claim(long length) {
        if (length > size - written) {
            throw new FormatException("a block is longer than it says");
        }
        written += (int) length;
        return written - (int) length;
    }
}
