package io.flinkdelta.delta.scan.read;

import static io.flinkdelta.testing.DeletionVectors.bitmap;
import static io.flinkdelta.testing.DeletionVectors.inline;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.flink.source.split.SplitQueue;
import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SliceReaderTest {
    @TempDir
    Path folder;

    /** Writes a vector file, and returns the descriptor's fields but for the location. */
    private static String stored(Path file, long... rows) throws IOException {
        byte[] bitmap = bitmap(rows);
        Files.createDirectories(file.getParent());
        Files.write(file, DeletionVectors.file(bitmap));
        return ",'offset':1,'sizeInBytes':%d,'cardinality':%d".formatted(bitmap.length, rows.length);
    }

    /** A table of one file, whose ids are its row indexes. */
    private void create(int rows, String vector) throws IOException {
        TestTable table = TestTable.create(folder);
        table.commit(TestTable.add(
                "data.parquet", table.writeIds("data.parquet", 0, rows), "'deletionVector':{" + vector + "}"));
    }

    @Test
    void theProtocolsInlineExampleIsRead() throws IOException {
        create(
                30,
                "'storageType':'i','pathOrInlineDv':'wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L','sizeInBytes':40,'cardinality':6");

        assertThat(Scans.ids(folder, 1)).hasSize(24).doesNotContain(3L, 4L, 7L, 11L, 18L, 29L);
    }

    @Test
    void theProtocolsRelativeExampleIsFound() throws IOException {
        String rest = stored(folder.resolve("ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin"), 1);
        create(3, "'storageType':'u','pathOrInlineDv':'ab^-aqEH.-t@S}K{vb[*k^'" + rest);

        assertThat(Scans.ids(folder, 1)).containsExactly(0L, 2L);
    }

    @Test
    void aVectorWithoutAnOffsetIsTheFirstInItsFile() throws IOException {
        Path vector = folder.resolve("vector.bin");
        create(
                3,
                "'storageType':'p','pathOrInlineDv':'" + vector + "'"
                        + stored(vector, 2).replace("'offset':1,", ""));

        assertThat(Scans.ids(folder, 1)).containsExactly(0L, 1L);
    }

    @Test
    void aShallowCloneReadsItsFileAndVectorElsewhere(@TempDir Path origin) throws IOException {
        long size = new TestTable(origin).writeIds("a b/data.parquet", 0, 3);
        String rest = stored(origin.resolve("a b/vector.bin"), 0);
        String base = "file://" + origin + "/a%20b/";
        TestTable.create(folder)
                .commit(TestTable.add(
                        base + "data.parquet",
                        size,
                        "'deletionVector':{'storageType':'p','pathOrInlineDv':'" + base + "vector.bin'" + rest + "}"));

        assertThat(Scans.ids(folder, 1)).containsExactly(1L, 2L);
    }

    @Test
    void resumesAtAnyRowOfAnyPieceOfAFile() throws IOException {
        Random random = new Random(1);
        // The second row group is deleted whole.
        Set<Long> deleted = LongStream.range(0, 3500)
                .filter(row -> row / 1000 == 1 || random.nextInt(4) == 0)
                .boxed()
                .collect(Collectors.toSet());
        create(3500, inline(deleted.stream().mapToLong(row -> row).toArray()));
        ScanSpec spec = Scans.spec(Tables.open(folder), 1, 5000, MetadataColumn.ROW_INDEX);
        SplitQueue queue = new SplitQueue(spec.splitSize(), false, 0);
        queue.addPlanned(Scans.files(spec).stream()
                .map(slice -> new PlannedSlice(spec.snapshot(), slice))
                .toList());
        List<DeltaSourceSplit> pieces = Stream.generate(() -> queue.poll(1, Long.MAX_VALUE))
                .takeWhile(Objects::nonNull)
                .toList();
        assertThat(pieces).hasSizeGreaterThan(3);

        for (long first : new long[] {0, 1, 299, 300, 999, 1000, 1500, 2001, 3499, 3500}) {
            List<Long> ids = new ArrayList<>();
            for (DeltaSourceSplit piece : pieces) {
                Scans.read(spec, piece.slices().get(0).slice(), first, row -> {
                    assertThat(row.getLong(1)).isEqualTo(row.getLong(0));
                    ids.add(row.getLong(0));
                });
            }

            assertThat(ids)
                    .isEqualTo(Scans.range(first, 3500).stream()
                            .filter(id -> !deleted.contains(id))
                            .toList());
        }
    }

    @Test
    void aVectorMustAgreeWithTheLog() throws IOException {
        create(3, inline(1).replace("'cardinality':1", "'cardinality':2"));

        assertThatThrownBy(() -> Scans.ids(folder, 1))
                .hasMessageContainingAll("deletion vector of data.parquet", "deletes 1 rows where the log says 2");
    }

    @ParameterizedTest
    @ValueSource(longs = {3, 1L << 32})
    void aVectorMustAgreeWithItsFile(long row) throws IOException {
        create(3, inline(row));

        assertThatThrownBy(() -> Scans.ids(folder, 1)).hasMessageContaining("a row that the file does not have");
    }

    @Test
    void aDamagedOrMissingVectorIsNamed() throws IOException {
        Path vector = folder.resolve("vector.bin");
        create(3, "'storageType':'p','pathOrInlineDv':'" + vector + "'" + stored(vector, 1));
        byte[] bytes = Files.readAllBytes(vector);

        bytes[bytes.length - 6] ^= 2;
        Files.write(vector, bytes);
        assertThatThrownBy(() -> Scans.ids(folder, 1)).hasMessageContainingAll("vector.bin", "checksum");
        Files.write(vector, Arrays.copyOf(bytes, 10));
        assertThatThrownBy(() -> Scans.ids(folder, 1)).hasMessageContainingAll("vector.bin", "cut short");
        Files.delete(vector);
        assertThatThrownBy(() -> Scans.ids(folder, 1)).hasMessageContainingAll("vector.bin", "is missing", "VACUUM");
    }

    @Test
    void aDamagedOrMissingDataFileIsNamed() throws IOException {
        create(3, inline());
        Path file = folder.resolve("data.parquet");
        byte[] bytes = Files.readAllBytes(file);

        Files.write(file, Arrays.copyOf(bytes, 50));
        assertThatThrownBy(() -> Scans.ids(folder, 1))
                .hasMessageContainingAll(
                        folder.toString(), "data.parquet of version 1", "has 50 bytes where the log says");
        Files.write(file, new byte[bytes.length]);
        assertThatThrownBy(() -> Scans.ids(folder, 1)).hasMessageContaining("does not end as a Parquet file does");
        Files.delete(file);
        assertThatThrownBy(() -> Scans.ids(folder, 1))
                .hasMessageContaining("data.parquet of version 1 is missing. VACUUM");
    }

    @Test
    void aDataFileTakesOneOpenAndNoProbeAndAnOutageIsNoDamage() throws IOException {
        create(3, inline());
        ScanSpec spec = Scans.spec(RecordingFileSystem.watch(folder), 1, 1);
        FileSlice slice = Scans.files(spec).get(0);

        RecordingFileSystem.watch(folder);
        Scans.read(spec, slice, 0, row -> {});
        assertThat(RecordingFileSystem.operations()).containsExactly("open data.parquet");

        RecordingFileSystem.fail("open data.parquet");
        assertThatThrownBy(() -> Scans.read(spec, slice, 0, row -> {}))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("data.parquet", "The storage is down");
    }
}
