package io.flinkdelta.format.parquet.encoding;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import io.flinkdelta.common.error.FormatException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** Decompresses pages. Owned by one thread. */
@Internal
public final class PageDecompressor {
    private static final Decompressor LZ4 = new Lz4Decompressor();
    private static final Decompressor LZO = new LzoDecompressor();

    /** Created on first use, because it has large tables. */
    private @Nullable Decompressor zstd;

    /** A call into a codec library. It returns the number of bytes written. */
    private interface LibraryCall {
        int run() throws IOException;
    }

    /** Fills the first {@code size} bytes of {@code into}, or fails. */
    public void decompress(CompressionCodec codec, ByteCursor page, byte[] into, int size) {
        int written = switch (codec) {
            case UNCOMPRESSED -> call(() -> stream(bytes(page), into, size));
            case SNAPPY -> call(() -> SnappyDecoder.decompress(page, into, size));
            case ZSTD -> zstdFrames(page, into, size);
            case LZ4_RAW -> block(LZ4, page, into, 0, size);
            case LZ4 -> legacyLz4(page, into, size);
            case LZO -> hadoopFrames(LZO, page, into, size);
            case GZIP -> call(() -> stream(new GZIPInputStream(bytes(page), 8192), into, size));
            case BROTLI -> call(() -> stream(new BrotliInputStream(bytes(page)), into, size));
        };
        if (written != size) {
            throw new FormatException("a " + codec + " page is not as long as its header says");
        }
    }

    /** A damaged page can trigger any exception inside a library, so every exception counts as damage. */
    private static int call(LibraryCall library) {
        try {
            return library.run();
        } catch (IOException | RuntimeException e) {
            throw new FormatException("a page does not decompress", e);
        }
    }

    private int zstdFrames(ByteCursor page, byte[] into, int size) {
        // The library ignores a frame for which it has no room at all, so one spare byte shows a page that is too long.
        int end = Math.min(into.length, size + 1);
        int written = 0;
        for (ByteCursor frame = ZstdFrames.next(page); frame != null; frame = ZstdFrames.next(page)) {
            written += block(zstd(), frame, into, written, end);
        }
        return written;
    }

    private Decompressor zstd() {
        if (zstd == null) {
            zstd = new ZstdDecompressor();
        }
        return zstd;
    }

    private static int block(Decompressor codec, ByteCursor block, byte[] into, int from, int end) {
        return call(() -> codec.decompress(block.data(), block.position(), block.remaining(), into, from, end - from));
    }

    /** For the LZ4 codec, parquet-java writes Hadoop's framing, but older C++ writers write a bare block. */
    private static int legacyLz4(ByteCursor page, byte[] into, int size) {
        try {
            if (hadoopFrames(LZ4, page.copy(), into, size) == size) {
                return size;
            }
        } catch (FormatException notFramed) {
            // The page is tried as a bare block next. If that fails too, it reports the error.
        }
        return block(LZ4, page, into, 0, size);
    }

    /** A frame is its uncompressed size, followed by blocks that each begin with their compressed size. */
    private static int hadoopFrames(Decompressor codec, ByteCursor page, byte[] into, int size) {
        int written = 0;
        while (page.remaining() > 0) {
            int frameSize = Integer.reverseBytes(page.readInt());
            if (frameSize < 0 || frameSize > size - written) {
                return -1;
            }
            for (int end = written + frameSize; written < end; ) {
                ByteCursor block = page.slice(Integer.reverseBytes(page.readInt()));
                written += block(codec, block, into, written, end);
            }
        }
        return written;
    }

    private static InputStream bytes(ByteCursor page) {
        return new ByteArrayInputStream(page.data(), page.position(), page.remaining());
    }

    private static int stream(InputStream source, byte[] into, int size) throws IOException {
        try (source) {
            int written = source.readNBytes(into, 0, size);
            return source.read() < 0 ? written : -1;
        }
    }
}
