package io.flinkdelta.format.parquet.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lzo.LzoHadoopStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.junit.jupiter.api.Test;

/** What today's writers no longer produce. */
class LegacyEncodingsTest {
    private static final byte[] TEXT = "to be or not to be, ".repeat(40_000).getBytes(UTF_8);

    private static ByteCursor cursor(byte[] bytes) {
        return new ByteCursor(Arrays.copyOf(bytes, bytes.length + ByteCursor.PADDING), 0, bytes.length);
    }

    private static byte[] decompress(CompressionCodec codec, byte[] page) {
        byte[] result = new byte[TEXT.length];
        new PageDecompressor().decompress(codec, cursor(page), result, result.length);
        return result;
    }

    /** The bytes are the example in Encodings.md. */
    @Test
    void bitPackedLevelsBeginAtTheHighBit() {
        ByteCursor page = cursor(new byte[] {0b00000101, 0b00111001, 0b01110111, 42});
        int[] levels = new int[8];

        int atMaximum = LevelDecoder.takeFrom(page, Encoding.BIT_PACKED, 7, 8).read(levels, 0, 8);

        assertThat(levels).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
        assertThat(atMaximum).isEqualTo(1);
        assertThat(page.readByte()).isEqualTo(42);
    }

    @Test
    void lzoComesInHadoopsFrames() throws IOException {
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        try (OutputStream stream = new LzoHadoopStreams().createOutputStream(page)) {
            stream.write(TEXT);
        }

        assertThat(decompress(CompressionCodec.LZO, page.toByteArray())).isEqualTo(TEXT);
    }

    @Test
    void lz4MayBeABareBlock() {
        byte[] block = new byte[new Lz4Compressor().maxCompressedLength(TEXT.length)];
        int length = new Lz4Compressor().compress(TEXT, 0, TEXT.length, block, 0, block.length);

        assertThat(decompress(CompressionCodec.LZ4, Arrays.copyOf(block, length)))
                .isEqualTo(TEXT);
    }
}
