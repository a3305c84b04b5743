package io.flinkdelta.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.data.GenericRowData;

/** Measures whole jobs of one task: with deletion vectors, of nested rows, and as a changelog. */
public final class JobReport {
    private static final int ROUNDS = 21;
    private static final int COMMITS = 100;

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

    private static Harness.Trial job(
            RuntimeExecutionMode mode, Query query, String path, String options, long expected) {
        TableEnvironment session = LocalJobs.session(mode, 1);
        session.executeSql("CREATE TABLE t (%s) WITH ('connector' = 'delta', 'path' = '%s', %s)"
                .formatted(RowFiles.columns(query.type()), path, options));
        return () -> {
            SumSink.Result result = SumSink.run(session, "t", query);
            Harness.check(result.sum(), expected);
            return result.millis();
        };
    }
}
