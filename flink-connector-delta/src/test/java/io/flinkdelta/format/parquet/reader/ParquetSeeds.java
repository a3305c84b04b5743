package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.testing.ParquetRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Small files for a fuzzer. Their pages have no checksums, which would refuse nearly every change. */
public final class ParquetSeeds {
    private static final List<CompressionCodecName> CODECS = List.of(
            CompressionCodecName.SNAPPY,
            CompressionCodecName.GZIP,
            CompressionCodecName.ZSTD,
            CompressionCodecName.LZ4,
            CompressionCodecName.LZ4_RAW);

    private ParquetSeeds() {}

    /** Random schemas in each encoding, with indexes and bloom filters, and a few in each codec. */
    static List<byte[]> generated() throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed * 7919L);
            Shape observed = new Shape.Factory(random).struct("row", Type.Repetition.REQUIRED, seed % 3);
            List<Group> rows = new ArrayList<>();
            for (int i = 0; i < 30; i++) {
                Group holder = new SimpleGroup(new MessageType("holder", observed.layout()));
                Object unused = observed.writer().apply(holder);
                rows.add(holder.getGroup(0, 0));
            }
            CompressionCodecName codec =
                    seed < 10 ? CODECS.get(seed % CODECS.size()) : CompressionCodecName.UNCOMPRESSED;
            files.add(write(
                    new MessageType("m", observed.layout().asGroupType().getFields()),
                    rows,
                    builder -> builder.withCompressionCodec(codec)
                            .withWriterVersion(
                                    random.nextBoolean() ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                            .withDictionaryEncoding(random.nextBoolean())
                            .withByteStreamSplitEncoding(random.nextBoolean())
                            .withBloomFilterEnabled(random.nextInt(3) == 0)
                            .withMaxBloomFilterBytes(64)
                            .withMinRowCountForPageSizeCheck(1)
                            .withPageRowCountLimit(8)
                            .withRowGroupRowCountLimit(20)));
        }
        return files;
    }

    /** Rewrites a file's first rows without compression. Returns the file itself if parquet-java cannot read it. */
    public static byte[] unprotected(byte[] file) throws IOException {
        Path copy = Files.write(Files.createTempFile("seed", ".parquet"), file);
        List<Group> rows = new ArrayList<>();
        try (var reader = org.apache.parquet.hadoop.ParquetReader.builder(
                        new GroupReadSupport(), new org.apache.hadoop.fs.Path(copy.toUri()))
                .build()) {
            for (Group row = reader.read(); row != null && rows.size() < 20; row = reader.read()) {
                rows.add(row);
            }
        } catch (RuntimeException unsupported) {
            return file;
        } finally {
            Files.delete(copy);
        }
        return rows.isEmpty()
                ? file
                : write(new MessageType("m", rows.get(0).getType().getFields()), rows, builder -> builder);
    }

    private static byte[] write(
            MessageType schema, List<Group> rows, UnaryOperator<ExampleParquetWriter.Builder> settings)
            throws IOException {
        Path file = Files.createTempFile("seed", ".parquet");
        try {
            new ParquetRows(
                            schema,
                            builder -> settings.apply(builder)
                                    .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                                    .withPageWriteChecksumEnabled(false)
                                    .withSizeStatisticsEnabled(false))
                    .write(file, rows);
            return Files.readAllBytes(file);
        } finally {
            Files.delete(file);
        }
    }
}
