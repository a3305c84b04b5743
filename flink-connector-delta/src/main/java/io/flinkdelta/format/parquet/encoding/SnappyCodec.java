package io.flinkdelta.format.parquet.encoding;

import io.airlift.compress.Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xerial.snappy.Snappy;

/** The two ways to decompress Snappy. There is a native one because Snappy takes most of a scan's time. */
enum SnappyCodec {
    /** The native library that Flink ships for compressing its state. */
    NATIVE {
        @Override
        int decompress(ByteCursor page, byte[] into, int size) throws IOException {
            // The library writes as much as the page claims, whatever the size of the array.
            return size <= into.length
                            && Snappy.uncompressedLength(page.data(), page.position(), page.remaining()) == size
                    ? Snappy.uncompress(page.data(), page.position(), page.remaining(), into, 0)
                    : -1;
        }
    },
    JAVA {
        @Override
        int decompress(ByteCursor page, byte[] into, int size) {
            return IN_JAVA.decompress(page.data(), page.position(), page.remaining(), into, 0, size);
        }
    };

    private static final Logger LOG = LoggerFactory.getLogger(SnappyCodec.class);
    private static final Decompressor IN_JAVA = new SnappyDecompressor();

    static final SnappyCodec FASTEST = findFastest();

    /** Writes at most {@code size} bytes. Returns {@code size} only if the page has exactly that length. */
    abstract int decompress(ByteCursor page, byte[] into, int size) throws IOException;

    private static SnappyCodec findFastest() {
        try {
            Snappy.maxCompressedLength(0);
            return NATIVE;
        } catch (RuntimeException | Error unavailable) {
            // The catch clause cannot name SnappyError, because that class is missing when the library is.
            LOG.info(
                    "Snappy pages are read more slowly, because Flink's native library does not load: {}",
                    unavailable.toString());
            return JAVA;
        }
    }
}
