package io.flinkdelta.flink.table.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.LookupScan;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanDeclaration;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Replay;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import io.flinkdelta.testing.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The key is the first column. Segments are tiny, so that every version splits and merges them. */
class CacheLoaderTest {
    @TempDir
    Path folder;

    private CachedRows rows;
    private CacheLoader loader;
    private RowType type;

    private void load(Path root) throws IOException {
        ScanSpec stream = Scans.stream(
                RecordingFileSystem.watch(root), new ScanStart.WithSnapshot(0), ScanEnd.NEVER, OnChange.FAIL, false);
        ScanDeclaration declaration = stream.incremental().declaration();
        type = declaration.ddl();
        LookupKey key = new LookupKey(stream.table(), type, new int[][] {{0}}, false);
        rows = new CachedRows(key, 4096);
        loader = new CacheLoader(
                new LookupScan(stream.ofSnapshot(stream.snapshot()), declaration, true), key, null, rows);
        assertThat(loader.loadNewest()).isTrue();
    }

    @AfterEach
    void close() {
        rows.close();
    }

    private List<List<Object>> find(LongStream ids) {
        return ids.boxed()
                .flatMap(id -> rows.find(GenericRowData.of(id)).stream())
                .map(row -> Values.ofRow(row, type))
                .toList();
    }

    private List<String> refresh() throws IOException {
        RecordingFileSystem.watch(folder);
        assertThat(loader.loadNewest()).isTrue();
        return RecordingFileSystem.operations().stream()
                .filter(operation -> operation.startsWith("open "))
                .toList();
    }

    private static String withVector(long size, int... deleted) throws IOException {
        return TestTable.add(
                "f",
                size,
                "'partitionValues':{},'deletionVector':{"
                        + DeletionVectors.inline(
                                IntStream.of(deleted).asLongStream().toArray()) + "}");
    }

    @ParameterizedTest
    @CsvSource({"spark-history, 1", "spark-history, 4", "delta-rs-history, 1", "spark-repartitioned, 1"})
    void eachRefreshGivesKernelsRows(String name, int commitsAtOnce) throws IOException {
        long last = new DeltaLog(Tables.open(Tables.named(name))).newestVersion();
        Replay table = new Replay(name, folder, 0);
        load(table.root());

        for (long version = commitsAtOnce; version <= last; version += commitsAtOnce) {
            table.publishUpTo(version);
            refresh();
            assertThat(find(LongStream.range(0, 5000)))
                    .as("version %d", version)
                    .containsExactlyInAnyOrderElementsOf(KernelOracle.rows(Tables.named(name), version));
        }
        assertThat(loader.loadNewest()).isFalse();
    }

    @Test
    void aRefreshReadsOnlyTheNewCommitsAndTheirNewFiles() throws IOException {
        TestTable table = TestTable.create(folder);
        long size = table.writeIds("f", 0, 1000);
        table.commit(TestTable.add("f", size, "'partitionValues':{}")).commit(table.addIds("g", 1000, 2000));
        load(folder);

        table.commit(TestTable.remove("f"), withVector(size, 7), table.addIds("h", 2000, 2001));

        assertThat(refresh()).contains("open h").doesNotContain("open f", "open g");
        assertThat(find(LongStream.of(6, 7, 1000, 2000))).containsExactly(List.of(6L), List.of(1000L), List.of(2000L));
    }

    @Test
    void rowsThatAVectorNoLongerDeletesComeBack() throws IOException {
        TestTable table = TestTable.create(folder);
        long size = table.writeIds("f", 0, 3);
        table.commit(withVector(size, 0));
        load(folder);

        table.commit(withVector(size, 1, 2));

        assertThat(refresh()).contains("open f");
        assertThat(find(LongStream.range(0, 3))).containsExactly(List.of(0L));
    }

    @Test
    void aTableThatWasPutBackFromABackupAndWrittenAgainIsListedAnew() throws IOException {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("lost", 0, 1));
        load(folder);

        TestTable.write(Tables.logFile(folder, 1, "json"), table.addIds("written-again", 1, 2));
        table.commit(table.addIds("later", 2, 3));
        refresh();

        assertThat(find(LongStream.range(0, 3))).containsExactly(List.of(1L), List.of(2L));
    }

    @Test
    void aFailedRefreshLeavesTheOldVersionWhole() throws IOException {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("f", 0, 1));
        load(folder);
        long reserved = CacheBlock.reservedHeap();
        table.commit(TestTable.remove("f"), table.addIds("g", 1, 500), table.addIds("h", 500, 501));
        RecordingFileSystem.fail("open h");

        assertThatThrownBy(loader::loadNewest).isInstanceOf(IOException.class);
        assertThat(find(LongStream.range(0, 600))).containsExactly(List.of(0L));
        assertThat(CacheBlock.reservedHeap()).isLessThanOrEqualTo(reserved);

        refresh();
        assertThat(find(LongStream.range(0, 600))).hasSize(500);
    }

    @Test
    void manyRefreshesLeaveFewSegmentsAndLittleGarbage() throws IOException {
        TestTable table = TestTable.create(folder);
        load(folder);

        for (int id = 0; id < 100; id++) {
            table.commit(table.addIds("f" + id, id, id + 1), TestTable.remove("f" + (id - 30)));
            refresh();
            assertThat(rows.segments())
                    .hasSizeLessThan(6)
                    .allMatch(segment -> segment.storedBytes() <= 2 * segment.liveBytes() + 1);
        }
        assertThat(find(LongStream.range(0, 100)))
                .isEqualTo(Scans.range(70, 100).stream().map(List::of).toList());
    }
}
