package io.flinkdelta.format.parquet.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.MalformedInputException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.Logger;
import org.xerial.snappy.Snappy;

class SnappyCodecTest {
    private static final byte[] TEXT = "to be or not to be, ".repeat(400).getBytes(UTF_8);

    /** Returns -1 for a page that is refused. */
    private static int decompress(SnappyCodec way, byte[] page, byte[] into, int size) {
        byte[] window = new byte[3 + page.length + ByteCursor.PADDING];
        System.arraycopy(page, 0, window, 3, page.length);
        try {
            return way.decompress(new ByteCursor(window, 3, page.length), into, size);
        } catch (IOException | MalformedInputException | IllegalArgumentException refused) {
            return -1;
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsAPage(SnappyCodec way) throws IOException {
        byte[] into = new byte[TEXT.length];
        assertThat(decompress(way, Snappy.compress(TEXT), into, TEXT.length)).isEqualTo(TEXT.length);
        assertThat(into).isEqualTo(TEXT);
    }

    @ParameterizedTest
    @EnumSource
    void writesNothingPastTheSizeInThePagesHeader(SnappyCodec way) throws IOException {
        byte[] into = new byte[TEXT.length];
        assertThat(decompress(way, Snappy.compress(TEXT), into, 100)).isEqualTo(-1);
        assertThat(Arrays.copyOfRange(into, 100, into.length)).containsOnly(0);
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedPageStaysWithinItsSize(SnappyCodec way) throws IOException {
        Random random = new Random(1);
        byte[] whole = Snappy.compress(TEXT);
        for (int length = 0; length < whole.length; length++) {
            byte[] into = new byte[2 * TEXT.length];
            assertThat(decompress(way, Arrays.copyOf(whole, length), into, TEXT.length))
                    .isNotEqualTo(TEXT.length);
            byte[] damaged = whole.clone();
            damaged[length] = (byte) random.nextInt();
            decompress(way, damaged, into, TEXT.length);
            assertThat(Arrays.copyOfRange(into, TEXT.length, into.length)).containsOnly(0);
        }
    }

    @Test
    void theNativeLibraryIsUsedOnlyWhereItIs() throws Exception {
        assertThat(SnappyCodec.FASTEST).isEqualTo(SnappyCodec.NATIVE);

        URL[] others = Stream.of(SnappyCodec.class, MalformedInputException.class, Logger.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader without = new URLClassLoader(others, ClassLoader.getPlatformClassLoader())) {
            var fastest = without.loadClass(SnappyCodec.class.getName()).getDeclaredField("FASTEST");
            fastest.setAccessible(true);
            assertThat(fastest.get(null)).hasToString("JAVA");
        }
    }
}
