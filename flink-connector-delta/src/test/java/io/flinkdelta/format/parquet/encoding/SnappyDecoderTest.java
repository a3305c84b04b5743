package io.flinkdelta.format.parquet.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.error.FormatException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.Snappy;

/** The reference is Google's implementation, through snappy-java. */
class SnappyDecoderTest {
    /** Returns null for a block that is refused. Nothing may be written past the size. */
    private static byte[] decompress(byte[] block, int size) {
        byte[] window = new byte[3 + block.length];
        System.arraycopy(block, 0, window, 3, block.length);
        byte[] into = new byte[size + 200];
        try {
            return SnappyDecoder.decompress(new ByteCursor(window, 3, block.length), into, size) == size
                    ? Arrays.copyOf(into, size)
                    : null;
        } catch (FormatException refused) {
            return null;
        } finally {
            assertThat(Arrays.copyOfRange(into, size, into.length)).isEqualTo(new byte[200]);
        }
    }

    /** A block of elements of every kind and length. A compressor never writes some of them. */
    private static byte[] randomBlock(Random random, int elements) {
        ByteBuffer block = ByteBuffer.allocate(400 * elements + 3)
                .order(ByteOrder.LITTLE_ENDIAN)
                .position(3);
        int size = 0;
        for (int i = 0; i < elements; i++) {
            int kind = size == 0 ? 0 : random.nextInt(4);
            int length = kind == 1
                    ? 4 + random.nextInt(8)
                    : 1 + random.nextInt(kind == 0 && random.nextInt(9) == 0 ? 300 : 64);
            int offset = 1 + random.nextInt(Math.max(1, Math.min(size, random.nextBoolean() ? 20 : 2047)));
            switch (kind) {
                case 0 -> putLiteral(block, random, length);
                case 1 ->
                    block.put((byte) (1 | (length - 4) << 2 | (offset >> 8) << 5))
                            .put((byte) offset);
                case 2 -> block.put((byte) (2 | (length - 1) << 2)).putShort((short) offset);
                default -> block.put((byte) (3 | (length - 1) << 2)).putInt(offset);
            }
            size += length;
        }
        block.put(0, new byte[] {(byte) (size | 0x80), (byte) (size >> 7 | 0x80), (byte) (size >> 14)});
        return Arrays.copyOf(block.array(), block.position());
    }

    private static void putLiteral(ByteBuffer block, Random random, int length) {
        int lengthBytes = length > 60 ? 2 + random.nextInt(3) : 0;
        block.put((byte) ((lengthBytes == 0 ? length - 1 : 59 + lengthBytes) << 2));
        IntStream.range(0, lengthBytes).forEach(i -> block.put((byte) ((length - 1) >> (8 * i))));
        random.ints(length).forEach(value -> block.put((byte) value));
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void everyKindOfElementGivesTheReferencesBytes(long seed) throws IOException {
        Random random = new Random(seed);
        for (int elements = 0; elements < 300; elements++) {
            byte[] block = randomBlock(random, elements);
            byte[] expected = Snappy.uncompress(block);

            assertThat(decompress(block, expected.length)).isEqualTo(expected);
            assertThat(decompress(block, expected.length + 1)).isNull();
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2})
    void aDamagedBlockIsRefusedJustIfTheReferenceRefusesIt(long seed) throws IOException {
        Random random = new Random(seed);
        byte[] whole = randomBlock(random, 200);
        int size = Snappy.uncompressedLength(whole);

        for (int at = 3; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] = (byte) random.nextInt();
            assertThat(decompress(damaged, size))
                    .isEqualTo(Snappy.isValidCompressedBuffer(damaged) ? Snappy.uncompress(damaged) : null);
            assertThat(decompress(Arrays.copyOf(whole, at), size)).isNull();
        }
    }
}
