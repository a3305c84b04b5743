package io.flinkdelta.format.parquet.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RleDecoderTest {
    static IntStream widths() {
        return IntStream.rangeClosed(0, Integer.SIZE);
    }

    @ParameterizedTest(name = "{0} bits")
    @MethodSource("widths")
    void readsAndSkipsFromAnyPositionWhatParquetJavaWrote(int width) throws IOException {
        Random random = new Random(width);
        int[] values = new int[5000];
        byte[] page;
        try (var encoder = new RunLengthBitPackingHybridEncoder(width, 64, 1 << 20, new HeapByteBufferAllocator())) {
            for (int i = 0; i < values.length; i++) {
                values[i] = i % 700 > 650 ? values[i - 1] : (int) random.nextLong(1L << width);
                encoder.writeInt(values[i]);
            }
            page = encoder.toBytes().toInputStream().readAllBytes();
        }

        RleDecoder decoder = new RleDecoder(
                new ByteCursor(Arrays.copyOf(page, page.length + ByteCursor.PADDING), 0, page.length), width);
        for (int done = 0, count; done < values.length; done += count) {
            count = Math.min(random.nextInt(60), values.length - done);
            if (random.nextInt(4) == 0) {
                decoder.skip(count);
            } else {
                int[] read = new int[1 + count];
                decoder.read(read, 1, count);
                assertThat(Arrays.copyOfRange(read, 1, read.length))
                        .isEqualTo(Arrays.copyOfRange(values, done, done + count));
            }
        }
    }
}
