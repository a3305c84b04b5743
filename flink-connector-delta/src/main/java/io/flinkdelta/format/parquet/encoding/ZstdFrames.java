package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.error.FormatException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Finds the frames of a Zstandard page (RFC 8878, section 3.1), and adapts them for aircompressor.
 *
 * <p>A streaming writer declares the window size of its compression level, however small the page is: 32 MiB or more
 * from level 20. Aircompressor refuses a window over 8 MiB. But a page is decompressed whole into one array, which
 * serves as the window. The declared size therefore affects neither the result nor the memory, and can be lowered.
 */
final class ZstdFrames {
    private static final int MAGIC = 0xFD2FB528;

    /** A skippable frame has any value in the lowest four bits. */
    private static final int SKIPPABLE_MAGIC = 0x184D2A50;

    private static final int SINGLE_SEGMENT_FLAG = 0x20;
    private static final int CHECKSUM_FLAG = 0x04;

    /** The sizes of two header fields, indexed by the value of their flags. */
    private static final int[] DICTIONARY_ID_BYTES = {0, 1, 2, 4};

    private static final int[] CONTENT_SIZE_BYTES = {0, 2, 4, 8};

    /** The window descriptor for 8 MiB: an exponent over 2^10, and no mantissa. */
    private static final int WIDEST_WINDOW = (23 - 10) << 3;

    /** The magic number, the frame header descriptor and the window descriptor. */
    private static final int SHORT_HEADER_BYTES = 6;

    private static final int RLE_BLOCK = 1;

    private ZstdFrames() {}

    /** Skips the page's next frame of data and returns it, or null at the end. */
    static @Nullable ByteCursor next(ByteCursor page) {
        while (page.remaining() > 0) {
            int start = page.position();
            int magic = page.readInt();
            if (magic == MAGIC) {
                return frame(page, start);
            } else if ((magic & ~0xF) != SKIPPABLE_MAGIC) {
                throw new FormatException("a ZSTD page has something other than a frame");
            }
            page.take(Integer.toUnsignedLong(page.readInt()));
        }
        return null;
    }

    private static ByteCursor frame(ByteCursor page, int start) {
        int descriptor = page.readByte();
        boolean isSingleSegment = (descriptor & SINGLE_SEGMENT_FLAG) != 0;
        int window = isSingleSegment ? 0 : page.readByte();
        int idBytes = DICTIONARY_ID_BYTES[descriptor & 3];
        for (int i = 0; i < idBytes; i++) {
            if (page.readByte() != 0) {
                throw new FormatException("a ZSTD page needs a dictionary, which Parquet has no place for");
            }
        }
        page.take(Math.max(CONTENT_SIZE_BYTES[descriptor >> 6], isSingleSegment ? 1 : 0));
        int blocks = page.position();
        skipBlocks(page);
        page.take((descriptor & CHECKSUM_FLAG) != 0 ? Integer.BYTES : 0);
        // The library also refuses the dictionary id 0, which stands for none.
        return window <= WIDEST_WINDOW && idBytes == 0
                ? new ByteCursor(page.data(), start, page.position() - start)
                : withShortHeader(descriptor, page.data(), blocks, page.position() - blocks);
    }

    private static void skipBlocks(ByteCursor page) {
        for (boolean isLast = false; !isLast; ) {
            int header = page.readByte() | page.readByte() << 8 | page.readByte() << 16;
            isLast = (header & 1) != 0;
            page.take((header >> 1 & 3) == RLE_BLOCK ? 1 : header >> 3);
        }
    }

    /**
     * Copies the frame instead of patching it, because another reader of the column may still verify the page's
     * checksum.
     */
    private static ByteCursor withShortHeader(int descriptor, byte[] data, int blocks, int length) {
        ByteBuffer frame = ByteBuffer.allocate(SHORT_HEADER_BYTES + length + ByteCursor.PADDING)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(MAGIC)
                .put((byte) (descriptor & CHECKSUM_FLAG))
                .put((byte) WIDEST_WINDOW)
                .put(data, blocks, length);
        return new ByteCursor(frame.array(), 0, frame.position());
    }
}
