package io.flinkdelta.format.parquet.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import io.flinkdelta.testing.ParquetIndexes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random schemas and values, written by parquet-java with random settings. The seed is the test's name. */
class RoundTripTest {
    private static final List<CompressionCodecName> CODECS = List.of(
            CompressionCodecName.UNCOMPRESSED,
            CompressionCodecName.SNAPPY,
            CompressionCodecName.GZIP,
            CompressionCodecName.ZSTD,
            CompressionCodecName.LZ4,
            CompressionCodecName.LZ4_RAW);

    @TempDir
    Path folder;

    private record Written(Path file, Struct type, List<Object> rows) {}

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 80));
    }

    private Written write(Random random, int rowCount, boolean withChecksums) throws IOException {
        Shape observed = new Shape.Factory(random).struct("row", Type.Repetition.REQUIRED, random.nextInt(4));
        MessageType schema =
                new MessageType("m", observed.layout().asGroupType().getFields());
        Path file = folder.resolve("data.parquet");
        List<Object> rows = new ArrayList<>();
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .withCompressionCodec(CODECS.get(random.nextInt(CODECS.size())))
                .withWriterVersion(random.nextBoolean() ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                .withDictionaryEncoding(random.nextInt(3) > 0)
                .withDictionaryPageSize(random.nextBoolean() ? 1 << 20 : 4000)
                .withByteStreamSplitEncoding(random.nextBoolean())
                .withPageRowCountLimit(new int[] {7, 333, 20_000}[random.nextInt(3)])
                .withRowGroupRowCountLimit(new int[] {150, 2500, 1_000_000}[random.nextInt(3)])
                .withPageWriteChecksumEnabled(withChecksums)
                .build()) {
            for (int i = 0; i < rowCount; i++) {
                Group holder = new SimpleGroup(new MessageType("holder", observed.layout()));
                rows.add(observed.writer().apply(holder));
                writer.write(holder.getGroup(0, 0));
            }
        }
        return new Written(file, (Struct) observed.type(), rows);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void readsWhatWasWritten(long seed) throws IOException {
        Random random = new Random(seed * 7919);
        int rowCount = new int[] {0, 1, 500, 500, 4096, 9000}[random.nextInt(6)];
        Written written = write(random, rowCount, random.nextBoolean());
        long cut = random.nextLong(Files.size(written.file));
        int resume = random.nextInt(rowCount + 1);

        assertThat(ParquetFiles.read(written.file, written.type)).isEqualTo(written.rows);

        List<Object> halves = ParquetFiles.read(written.file, written.type, reader -> reader.restrictTo(0, cut));
        halves.addAll(ParquetFiles.read(written.file, written.type, reader -> reader.restrictTo(cut, Long.MAX_VALUE)));
        assertThat(halves).as("cut at byte %d", cut).isEqualTo(written.rows);

        assertThat(ParquetFiles.read(written.file, written.type, reader -> reader.skipTo(resume)))
                .as("resumed at row %d", resume)
                .isEqualTo(written.rows.subList(resume, rowCount));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void readsAnyChoiceOfRows(long seed) throws IOException {
        Random random = new Random(seed * 7919);
        Written written = write(random, random.nextInt(4) == 0 ? 9000 : 700, true);
        if (random.nextBoolean()) {
            ParquetIndexes.erase(written.file);
        }

        for (int read = 0; read < 2000; ) {
            Map<Integer, Object> sample = ParquetFiles.sample(written.file, written.type, random);
            sample.forEach((index, row) -> assertThat(row).as("row %d", index).isEqualTo(written.rows.get(index)));
            read += sample.size();
        }
    }

    /** Without checksums a flipped bit may change a value unseen. It must not change the row count. */
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    @Timeout(60)
    void damagedPagesGiveAllRowsOrOurOwnError(long seed) throws IOException {
        Random random = new Random(seed * 7919);
        Written written = write(random, 200, false);
        byte[] intact = Files.readAllBytes(written.file);
        int footer = intact.length - 8 - ByteCursor.intAt(intact, intact.length - 8);
        for (int attempt = 0; attempt < 20; attempt++) {
            byte[] damaged = intact.clone();
            damaged[4 + random.nextInt(footer - 4)] ^= (byte) (1 << random.nextInt(8));
            Files.write(written.file, damaged);

            Throwable failure = Assertions.catchThrowable(() ->
                    assertThat(ParquetFiles.read(written.file, written.type)).hasSize(200));

            if (failure != null) {
                assertThat(failure).isInstanceOf(FormatException.class);
            }
        }
    }
}
