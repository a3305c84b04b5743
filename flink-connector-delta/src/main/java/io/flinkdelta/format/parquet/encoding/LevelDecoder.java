package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.error.FormatException;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.Encoding;

/** Decodes the repetition or definition levels of one page. */
@Internal
public final class LevelDecoder {
    private static final int SKIPPED_AT_ONCE = 1024;

    private final RleDecoder runs;
    private final int max;
    private int[] skipped = new int[0];

    private LevelDecoder(ByteCursor runs, int max) {
        this.runs = new RleDecoder(runs, bitWidth(max));
        this.max = max;
    }

    /** Creates a decoder for a version 2 page, whose header gives the levels' length. */
    public static LevelDecoder of(ByteCursor levels, int max) {
        return new LevelDecoder(levels, max);
    }

    /** Takes the levels of {@code count} values from the front of a version 1 page. */
    public static LevelDecoder takeFrom(ByteCursor page, Encoding encoding, int max, int count) {
        if (max == 0) {
            return of(page.slice(0), max);
        }
        return switch (encoding) {
            case RLE -> of(page.slice(page.readInt()), max);
            case BIT_PACKED -> of(repack(page, bitWidth(max), count), max);
            default -> throw new FormatException("levels cannot have the encoding " + encoding);
        };
    }

    /** Writes the next levels, and returns how many of them equal the maximum level. */
    public int read(int[] into, int offset, int count) {
        int common = max == 0 || count == 0 ? max : runs.skipRun(count, max);
        if (common >= 0) {
            Arrays.fill(into, offset, offset + count, common);
            return common == max ? count : 0;
        }
        runs.read(into, offset, count);
        int below = 0;
        int outOfRange = 0;
        for (int i = offset; i < offset + count; i++) {
            below += (into[i] - max) >>> 31;
            outOfRange |= max - into[i];
        }
        if (outOfRange < 0) {
            throw new FormatException("a page has a level that its column's nesting rules out");
        }
        return count - below;
    }

    /** Skips the next levels, and returns how many of them equal the maximum level. */
    public int skip(int count) {
        int common = max == 0 || count == 0 ? max : runs.skipRun(count, max);
        if (common >= 0) {
            return common == max ? count : 0;
        }
        if (skipped.length == 0) {
            skipped = new int[SKIPPED_AT_ONCE];
        }
        int greatest = 0;
        for (int left = count; left > 0; left -= SKIPPED_AT_ONCE) {
            greatest += read(skipped, 0, Math.min(left, SKIPPED_AT_ONCE));
        }
        return greatest;
    }

    private static int bitWidth(int max) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(max);
    }

    /**
     * Rewrites the deprecated BIT_PACKED encoding, which has the most significant bit first, as one bit-packed run of
     * the RLE hybrid.
     */
    private static ByteCursor repack(ByteCursor page, int width, int count) {
        long bits = (long) count * width;
        int from = page.take((bits + 7) / 8);
        int size = page.position() - from;
        // This header declares the longest possible run. The decoder cuts the run to the bytes that follow.
        byte[] header = {-1, -1, -1, -1, 0x0F};
        byte[] run = Arrays.copyOf(header, header.length + size + ByteCursor.PADDING);
        for (long bit = 0; bit < bits; bit++) {
            int value = (page.data()[from + (int) (bit / 8)] >>> (7 - bit % 8)) & 1;
            long to = bit - bit % width + (width - 1 - bit % width);
            run[header.length + (int) (to / 8)] |= (byte) (value << (to % 8));
        }
        return new ByteCursor(run, 0, header.length + size);
    }
}
