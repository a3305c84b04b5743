package io.flinkdelta.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.RowType;

/** Measures whole jobs of one task: with deletion vectors, of nested rows, as a changelog, and on slow storage. */
public final class JobReport {
    private static final int ROUNDS = 21;
    private static final int COMMITS = 100;
    private static final int SMALL_FILES = 5000;
    private static final Duration LATENCY = Duration.ofMillis(20);

    private JobReport() {}

    /** Takes the folder for the files. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]).toAbsolutePath();
        TpchTable.write(folder);
        System.out.println("| query | rows | ms | with deletion vectors, ms | ratio |\n|---|--:|--:|--:|--:|");
        for (Query query : Query.values()) {
            printDeletions(TpchTable.of(folder, query), query);
        }
        System.out.println(
                "\n| rows in a commit | appends, rows per second | changelog, rows per second |\n|--:|--:|--:|");
        printChangelog(folder.resolve("commits"));
        System.out.println("\n| files | side by side, s | one request at a time, s | ratio |\n|--:|--:|--:|--:|");
        printSmallFiles(folder.resolve("small"));
    }

    private static void printDeletions(TpchTable table, Query query) throws Exception {
        double[] millis = Harness.inTurns(
                ROUNDS, scan(table, query, TpchTable.WHOLE), scan(table, query, TpchTable.WITH_DELETIONS));
        System.out.printf(
                Locale.ROOT,
                "| %s | %,d | %,.0f | %,.0f | %.2f |%n",
                query,
                table.rows(query, TpchTable.WHOLE),
                millis[0],
                millis[1],
                millis[1] / millis[0]);
    }

    private static Harness.Trial scan(TpchTable table, Query query, long version) throws IOException {
        return job(
                RuntimeExecutionMode.BATCH,
                query,
                table.root().toString(),
                "'scan.version' = '" + version + "'",
                table.sum(query, version));
    }

    private static void printChangelog(Path root) throws Exception {
        TableWriter writer = new TableWriter(root, Tpch.LINE_ITEM);
        long rows = 0;
        long sum = 0;
        for (int commit = 0; commit < COMMITS; commit++) {
            List<GenericRowData> added = Tpch.lineItems(commit, 3 * COMMITS);
            writer.add(commit + ".parquet", added.stream());
            writer.commit();
            rows += added.size();
            sum += added.stream().mapToLong(Query.ALL::sum).sum();
        }
        double[] millis = Harness.inTurns(3, stream(root, "fail", sum), stream(root, "changelog", sum));
        System.out.printf(
                Locale.ROOT,
                "| %,d | %,.0f | %,.0f |%n",
                rows / COMMITS,
                1000 * rows / millis[0],
                1000 * rows / millis[1]);
    }

    private static Harness.Trial stream(Path root, String onChange, long sum) {
        String options = "'scan.on-change' = '%s', 'scan.starting-version' = '0', 'scan.ending-version' = '%d'"
                .formatted(onChange, COMMITS);
        return job(RuntimeExecutionMode.STREAMING, Query.ALL, root.toString(), options, sum);
    }

    private static void printSmallFiles(Path root) throws Exception {
        TableWriter writer = new TableWriter(root, Tpch.LINE_ITEM);
        long sum = 0;
        for (int file = 0; file < SMALL_FILES; file++) {
            List<GenericRowData> rows = Tpch.lineItems(file, 3 * SMALL_FILES);
            writer.add(file + ".parquet", rows.stream());
            sum += rows.stream().mapToLong(Query.ALL::sum).sum();
        }
        writer.commit();
        Harness.Trial scan =
                job(RuntimeExecutionMode.BATCH, Query.ALL, "metered://" + root, "'scan.version' = '1'", sum);
        MeteredFileSystem.latency = LATENCY;
        double sideBySide = scan.millis() / 1000;
        MeteredFileSystem.isSerial = true;
        double serial = scan.millis() / 1000;
        System.out.printf(
                Locale.ROOT, "| %,d | %.1f | %.1f | %.1f |%n", SMALL_FILES, sideBySide, serial, serial / sideBySide);
    }

    private static Harness.Trial job(
            RuntimeExecutionMode mode, Query query, String path, String options, long expected) {
        String columns = query.type().getFields().stream()
                .map(RowType.RowField::asSerializableString)
                .collect(joining(", "));
        TableEnvironment session = LocalJobs.session(mode, 1);
        session.executeSql("CREATE TABLE t (%s) WITH ('connector' = 'delta', 'path' = '%s', %s)"
                .formatted(columns, path, options));
        return () -> {
            SumSink.Result result = SumSink.run(session, "t", query);
            Harness.check(result.sum(), expected);
            return result.millis();
        };
    }
}
