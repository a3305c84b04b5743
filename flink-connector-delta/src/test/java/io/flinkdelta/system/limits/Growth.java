package io.flinkdelta.system.limits;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.PlanningResult;
import io.flinkdelta.delta.scan.PlanningStatus;
import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.flink.table.pushdown.InLists;
import io.flinkdelta.testing.ParquetRows;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.RowType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Measures large inputs against a tenth of them: {@code -Dtest=Growth}. It reports ratios, and checks only the answers.
 * Time is the least of three runs, and memory is what the planning thread allocates.
 */
@ExtendWith(SharedCluster.class)
class Growth {
    @TempDir
    Path folder;

    private interface Work {
        void run() throws Exception;
    }

    private interface Input {
        Work of(Path root, int size) throws Exception;
    }

    private void compare(String name, int large, Input input) throws Exception {
        List<Work> sizes = List.of(
                input.of(folder.resolve(name + " small"), large / 10),
                input.of(folder.resolve(name + " large"), large));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        double[] seconds = {Double.MAX_VALUE, Double.MAX_VALUE};
        double[] megabytes = new double[2];
        for (int run = 0; run < 6; run++) {
            long allocated = threads.getCurrentThreadAllocatedBytes();
            long start = System.nanoTime();
            sizes.get(run % 2).run();
            seconds[run % 2] = Math.min(seconds[run % 2], (System.nanoTime() - start) / 1e9);
            megabytes[run % 2] = (threads.getCurrentThreadAllocatedBytes() - allocated) / 1e6;
        }
        System.out.printf(
                Locale.ROOT,
                "| %,d %s | %.2f s | %.1f | %.0f MB | %.1f |%n",
                large,
                name,
                seconds[1],
                seconds[1] / seconds[0],
                megabytes[1],
                megabytes[1] / megabytes[0]);
    }

    private static void writeWide(Path root, int columns) throws IOException {
        String fields = IntStream.range(1, columns)
                .mapToObj(i -> "optional int64 c" + i + ";")
                .collect(joining());
        MessageType schema = MessageTypeParser.parseMessageType("message m { optional int64 id; " + fields + " }");
        new ParquetRows(schema, builder -> builder.withDictionaryEncoding(false))
                .write(root.resolve("f"), 100, (row, n) -> {
                    for (int column = 0; column < columns; column++) {
                        row.add(column, (long) n);
                    }
                });
        String[] others =
                IntStream.range(1, columns).mapToObj(i -> "c" + i + ":long").toArray(String[]::new);
        new TestTable(root)
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith("wide", TestTable.fields(others), "", ""),
                        TestTable.add("f", Files.size(root.resolve("f")), "'partitionValues':{}"));
    }

    @Test
    void columns() throws Exception {
        compare("columns, all read, without Flink's planner", 10_000, (root, size) -> {
            writeWide(root, size);
            // Flink takes the square of the width to make this type.
            RowType ddl =
                    Scans.rowType(new DeltaLog(Tables.open(root)).snapshot(0).schema());
            List<List<Integer>> all =
                    IntStream.range(0, size).mapToObj(List::of).toList();
            return () -> {
                ScanSpec spec = Scans.spec(root, ddl, Map.of(), all);
                List<Long> lastColumn = new ArrayList<>();
                Scans.read(spec, Scans.files(spec).get(0), 0, row -> lastColumn.add(row.getLong(size - 1)));
                assertThat(lastColumn).isEqualTo(Scans.range(0, 100));
            };
        });
        compare("columns, two of them declared and queried", 10_000, (root, size) -> {
            writeWide(root, size);
            String last = "c" + (size - 1);
            return () -> assertThat(Sql.batch()
                            .declare(root, "id BIGINT, " + last + " BIGINT")
                            .query("SELECT id FROM t WHERE " + last + " = 7"))
                    .containsExactly("7");
        });
    }

    private static int planned(ScanSpec spec) throws IOException {
        int files = 0;
        try (ScanPlanner planner = ScanPlanner.fromStart(spec, JoinKeyFilter.ANY)) {
            for (PlanningResult result = null;
                    result == null || result.status().remaining() != PlanningStatus.Remaining.END; ) {
                result = planner.next(false, true);
                assertThat(result.failure()).isNull();
                files += result.files().size();
            }
        }
        return files;
    }

    private static Work snapshot(TestTable table, long version, int files) {
        return () ->
                assertThat(planned(Scans.spec(table.open(), version, 1 << 20))).isEqualTo(files);
    }

    private static Work changes(TestTable table, long first, long last, int files) {
        return () -> assertThat(planned(Scans.stream(
                        table.open(),
                        new ScanStart.AtCommit(first, null),
                        ScanEnd.atVersion(last),
                        OnChange.CHANGELOG,
                        false)))
                .isEqualTo(files);
    }

    /** Half of them remove the files of the commit before. */
    private static TestTable withLargeCommit(Path root, int actions) throws IOException {
        String[] first = IntStream.range(0, actions / 2)
                .mapToObj(i -> TestTable.add("old" + i))
                .toArray(String[]::new);
        Stream<String> second =
                Stream.of(first).flatMap(add -> Stream.of(add.replace("'add'", "'remove'"), add.replace("old", "new")));
        return TestTable.create(root).commit(first).commit(second.toArray(String[]::new));
    }

    @Test
    void actions() throws Exception {
        compare(
                "actions in a commit, as a snapshot",
                1_000_000,
                (root, size) -> snapshot(withLargeCommit(root, size), 2, size / 2));
        compare(
                "actions in a commit, as changes",
                1_000_000,
                (root, size) -> changes(withLargeCommit(root, size), 2, 2, size));
    }

    private static TestTable withCommits(Path root, int commits) throws IOException {
        TestTable table = TestTable.create(root);
        for (int i = 0; i < commits; i++) {
            table.commit(TestTable.add("f" + i));
        }
        return table;
    }

    @Test
    void commits() throws Exception {
        compare(
                "commits without a checkpoint, as a snapshot",
                100_000,
                (root, size) -> snapshot(withCommits(root, size), size, size));
        compare("commits, as changes", 100_000, (root, size) -> changes(withCommits(root, size), 1, size, size));
    }

    @Test
    void values() throws Exception {
        compare("values in an `IN` list, without Flink's planner", 10_000, (root, size) -> {
            TestTable table = TestTable.create(root);
            table.commit(table.addIds("f", 0, 100_000));
            ResolvedExpression list = InLists.chain(LongStream.range(0, size).map(i -> i * (100_000 / size)));
            return () -> assertThat(InLists.countRows(root, list)).isEqualTo(size);
        });
    }
}
