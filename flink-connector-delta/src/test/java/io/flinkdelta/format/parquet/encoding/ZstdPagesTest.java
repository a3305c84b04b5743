package io.flinkdelta.format.parquet.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdOutputStream;
import io.flinkdelta.common.error.FormatException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;

/** The reference library writes the frames. */
class ZstdPagesTest {
    private static final byte[] TEXT = "to be or not to be, ".repeat(400).getBytes(UTF_8);

    /** A stream does not know its size, and so declares its whole window. */
    private static byte[] streamed(byte[] content, int level, int windowLog) throws IOException {
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        try (ZstdOutputStream out = new ZstdOutputStream(frame, level)) {
            out.setLong(windowLog).setChecksum(true).write(content);
            out.flush();
        }
        return frame.toByteArray();
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    private static byte[] decompress(byte[] page, int size) {
        byte[] stored = join(new byte[3], page, new byte[ByteCursor.PADDING]);
        byte[] into = new byte[size + ByteCursor.PADDING];
        new PageDecompressor().decompress(CompressionCodec.ZSTD, new ByteCursor(stored, 3, page.length), into, size);
        assertThat(Arrays.copyOfRange(stored, 3, 3 + page.length))
                .as("the stored page")
                .isEqualTo(page);
        return Arrays.copyOf(into, size);
    }

    @Test
    void anyWindowMayBeDeclared() throws IOException {
        byte[] frame = streamed(TEXT, 3, 20);
        for (int descriptor = 10 << 3; descriptor < 256; descriptor++) {
            frame[5] = (byte) descriptor;
            assertThat(decompress(frame, TEXT.length)).isEqualTo(TEXT);
        }
    }

    @Test
    void aMatchMayReachBackFurtherThanEightMebibytes() throws IOException {
        byte[] noise = new byte[100_000];
        new Random(1).nextBytes(noise);
        byte[] content = join(noise, new byte[9 << 20], noise);
        byte[] frame = streamed(content, 1, 25);

        assertThat(frame.length).isLessThan(2 * noise.length);
        assertThat(Arrays.mismatch(decompress(frame, content.length), content)).isEqualTo(-1);
    }

    @Test
    void aPageMayHaveSeveralFramesOfAnyKind() throws IOException {
        byte[] skippable = HexFormat.of().parseHex("5a2a4d18" + "02000000" + "ffff");
        byte[] withDictionaryIdZero = HexFormat.of().parseHex("28b52ffd" + "21" + "00" + "01" + "090000" + "21");
        byte[] page = join(
                skippable,
                Zstd.compress(TEXT),
                streamed(TEXT, 3, 25),
                withDictionaryIdZero,
                skippable,
                Zstd.compress(new byte[0]));

        assertThat(decompress(page, 2 * TEXT.length + 1)).isEqualTo(join(TEXT, TEXT, new byte[] {'!'}));
    }

    @Test
    void aPageOfAnotherLengthIsRefused() throws IOException {
        byte[] frame = streamed(TEXT, 3, 25);

        assertThatThrownBy(() -> decompress(join(frame, frame), TEXT.length)).isInstanceOf(FormatException.class);
        for (int length = 0; length < frame.length; length++) {
            byte[] cut = Arrays.copyOf(frame, length);
            assertThatThrownBy(() -> decompress(cut, TEXT.length)).isInstanceOf(FormatException.class);
        }
    }
}
