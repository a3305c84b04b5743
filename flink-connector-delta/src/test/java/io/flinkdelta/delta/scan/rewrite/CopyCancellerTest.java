package io.flinkdelta.delta.scan.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.read.MultiSliceReader;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.testing.LocalJob;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import io.flinkdelta.testing.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyCancellerTest {
    @TempDir
    Path folder;

    private static List<LocalJob.Emitted> emitted(DeltaTable table, long first, long last) throws IOException {
        ScanSpec spec = Scans.stream(
                table, new ScanStart.AtCommit(first, null), ScanEnd.atVersion(last), OnChange.CHANGELOG, false);
        return new LocalJob(spec, new DeltaLog(table).snapshot(last).schema())
                .resume(() -> {})
                .committed();
    }

    @Test
    void readersEmitOnlyTheChangedRowsOfARewrite() throws IOException {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("a", 0, 10_000), table.addIds("b", 10_000, 20_000))
                .commit(
                        table.addIds("c", 15_001, 20_001),
                        table.addIds("d", 0, 15_000),
                        TestTable.remove("a"),
                        TestTable.remove("b"));

        assertThat(emitted(table.open(), 2, 2))
                .containsExactly(
                        new LocalJob.Emitted(2, true, List.of(15_000L)),
                        new LocalJob.Emitted(2, false, List.of(20_000L)));
    }

    /** Both commits are in one split, and the second takes back the first. */
    @Test
    void rowsOfDifferentCommitsAreNoCopies() throws IOException {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("a", 0, 2))
                .commit(TestTable.remove("a"), table.addIds("b", 1, 3))
                .commit(TestTable.remove("b"), table.addIds("c", 0, 2));

        assertThat(emitted(table.open(), 2, 3))
                .map(row -> row.version() + (row.isRetraction() ? " -" : " +") + row.values())
                .containsExactly("2 -[0]", "2 +[2]", "3 -[2]", "3 +[0]");
    }

    /** Version 4 shreds the values, and the next two delete ten rows and update one by rewriting files. */
    @Test
    void variantsAreComparedByTheirValues() throws IOException {
        assertThat(emitted(Tables.open(Tables.named("spark-variant-history")), 5, 6))
                .hasSize(12);
    }

    /** Files of one table have other encodings, dictionaries and missing columns. */
    @ParameterizedTest
    @ValueSource(
            strings = {"spark-nested-evolution", "spark-changes-restore", "spark-partition-types", "spark-history"})
    void twoRowsHaveOneHashOnlyIfTheyAreEqual(String name) throws IOException {
        DeltaTable table = Tables.open(Tables.named(name));
        DeltaLog log = new DeltaLog(table);
        RowType type = Scans.rowType(log.snapshot(log.newestVersion()).schema());
        for (int column = 0; column < type.getFieldCount(); column++) {
            ScanSpec spec = Scans.spec(Tables.named(name), type, Map.of(), List.of(List.of(column)));
            RowType projected = RowType.of(type.getTypeAt(column));
            RowBatch batch = new RowBatch(spec.snapshot().binding(), ScanFilter.NONE);
            RowHasher hasher = new RowHasher();
            Map<List<Long>, List<Object>> byHash = new HashMap<>();
            try (ReadContext context = new ReadContext(spec, ReadCounters.unreported());
                    MultiSliceReader reader =
                            new MultiSliceReader(context, Scans.planned(spec.snapshot(), Scans.files(spec)), 0)) {
                while (reader.read(batch)) {
                    RowHasher.Hashes hashes = hasher.hash(batch, 1);
                    for (int n = 0; n < batch.size(); n++) {
                        List<Object> row = Values.ofRow(batch.row(n), projected);
                        assertThat(byHash.computeIfAbsent(List.of(hashes.high[n], hashes.low[n]), unused -> row))
                                .isEqualTo(row);
                    }
                }
            }
            assertThat(byHash.values()).isNotEmpty().doesNotHaveDuplicates();
        }
    }
}
