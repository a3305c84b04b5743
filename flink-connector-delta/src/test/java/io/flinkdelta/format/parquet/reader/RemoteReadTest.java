package io.flinkdelta.format.parquet.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.format.variant.shredding.VariantErrorHandler;
import io.flinkdelta.testing.Await;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.RecordingFileSystem.Range;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the requests that reading makes of a remote store, and that the rows equal those from a local one. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class RemoteReadTest {
    private static final int GROUP_ROWS = 40_000;
    private static final int GROUPS = 3;
    private static final Field BLOB = Field.of("blob", TypeKind.BINARY);

    @TempDir
    static Path folder;

    private static Path file;

    /** In each row group the blobs take 20 MB, and each of the other columns 320 kB. */
    @BeforeAll
    static void write() throws IOException {
        MessageType type = MessageTypeParser.parseMessageType(
                "message m { required int64 id; required int64 a; required int64 b; required binary blob; required int64 c; }");
        file = folder.resolve("big");
        Random random = new Random(1);
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(type)
                .withDictionaryEncoding(false)
                .withRowGroupRowCountLimit(GROUP_ROWS)
                .withPageRowCountLimit(1000)
                .build()) {
            for (long id = 0; id < GROUPS * GROUP_ROWS; id++) {
                byte[] blob = new byte[500];
                random.nextBytes(blob);
                writer.write(new SimpleGroup(type)
                        .append("id", id)
                        .append("a", 2 * id)
                        .append("b", 3 * id)
                        .append("blob", Binary.fromConstantByteArray(blob))
                        .append("c", 4 * id));
            }
        }
        new TestTable(folder)
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith(
                                "t", TestTable.fields("a:long", "b:long", "blob:binary", "c:long"), "", ""),
                        TestTable.add("big", Files.size(file), "'partitionValues':{}"));
    }

    private static Struct longs(String... names) {
        return new Struct(
                Stream.of(names).map(name -> Field.of(name, TypeKind.LONG)).toList());
    }

    private static Location remote() throws IOException {
        return RecordingFileSystem.watch(file).root();
    }

    private static long bytes() {
        return RecordingFileSystem.ranges().stream().mapToLong(Range::length).sum();
    }

    @Test
    void theFooterTakesOneReadAndNoLookAtTheSize() throws IOException {
        try (ParquetReader reader = ParquetReader.open(
                Tables.IO, remote(), Files.size(file), longs("id"), VariantErrorHandler.FATAL, Prefetcher.NONE)) {
            assertThat(reader.rowCount()).isEqualTo(GROUPS * GROUP_ROWS);
        }

        assertThat(RecordingFileSystem.ranges()).hasSize(1);
        assertThat(RecordingFileSystem.operations()).containsExactly("open big");
    }

    @ParameterizedTest
    @CsvSource({"id, 1", "id a b, 1", "id b, 2", "a b c, 2"})
    void neighboursComeInOneRead(String columns, int readsPerGroup) throws IOException {
        Struct type = longs(columns.split(" "));

        assertThat(ParquetFiles.read(remote(), Files.size(file), type, reader -> {}))
                .isEqualTo(ParquetFiles.read(file, type));
        assertThat(RecordingFileSystem.ranges()).hasSize(1 + GROUPS * readsPerGroup);
        assertThat(bytes()).isLessThan(4 << 20);
    }

    @Test
    void theNextRangesLoadWhileThisOneIsDecoded() throws Exception {
        Struct type = Struct.of(BLOB);
        long size = Files.size(file);
        Prefetcher threads = Prefetcher.FOR_DATA_FILES;
        try (ParquetReader reader =
                ParquetReader.open(Tables.IO, remote(), size, type, VariantErrorHandler.FATAL, threads)) {
            reader.next();
            reader.read(0, new StructVector(type).child(0));

            // The footer, two blocks of this row group, and one of the next.
            Await.until(() -> RecordingFileSystem.ranges().size() == 4);
            assertThat(RecordingFileSystem.ranges())
                    .allMatch(range -> range.length() <= 8 << 20)
                    .filteredOn(range -> range.start() > size / 3 && range.start() < size / 2)
                    .hasSize(1);
        }
    }

    @Test
    void aScanFetchesEachByteOnce() throws IOException {
        Sql sql = Sql.batch()
                .declare(RecordingFileSystem.watch(folder), "id BIGINT, c BIGINT, `blob` BYTES", "scan.parallelism=1");

        assertThat(sql.query("SELECT MAX(id + c), COUNT(`blob`) FROM t")).containsExactly("599995, 120000");
        assertThat(bytes()).isLessThan(Files.size(file));
        assertThat(RecordingFileSystem.ranges()).hasSizeLessThanOrEqualTo(1 + GROUPS * 5);
    }

    @Test
    void onlyThePagesOfARangeOfRowsAreFetched() throws IOException {
        Sql sql = Sql.batch()
                .declare(RecordingFileSystem.watch(folder), "id BIGINT, c BIGINT, `blob` BYTES", "scan.parallelism=1");

        assertThat(sql.query("SELECT MAX(c), COUNT(`blob`) FROM t WHERE id BETWEEN 50500 AND 51499"))
                .containsExactly("205996, 1000");
        assertThat(bytes()).isLessThan(3 << 19);
        assertThat(RecordingFileSystem.ranges()).hasSize(4);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4})
    void randomRowsEqualThoseOfALocalFile(long seed) throws IOException {
        Struct type = Struct.of(
                Field.of("c", TypeKind.LONG),
                BLOB,
                Field.of("id", TypeKind.LONG),
                new Field("again", "blob", null, BLOB.type(), true));
        long size = Files.size(file);

        Map<Integer, Object> rows = ParquetFiles.sample(remote(), size, type, new Random(seed));

        assertThat(rows).isNotEmpty();
        assertThat(rows.equals(ParquetFiles.sample(file, type, new Random(seed))))
                .isTrue();
    }

    @Test
    void aFailureInTheBackgroundIsTheReadersOwn() throws Exception {
        Prefetcher threads = Prefetcher.FOR_DATA_FILES;
        try (ParquetReader reader = ParquetReader.open(
                Tables.IO, remote(), Files.size(file), longs("id"), VariantErrorHandler.FATAL, threads)) {
            RecordingFileSystem.fail("read big");
            reader.next();

            assertThatThrownBy(() -> reader.read(0, new LongVector()))
                    .isInstanceOf(IOException.class)
                    .hasMessage("The storage is down");
        }
    }
}
