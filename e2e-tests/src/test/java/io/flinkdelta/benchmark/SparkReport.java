package io.flinkdelta.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/**
 * Compares the CPU time of whole SQL queries on local files, in Flink and in Spark. Both keep their cluster between
 * queries.
 */
public final class SparkReport {
    private static final int WARM_UPS = 15;
    private static final int ROUNDS = 11;

    private SparkReport() {}

    /** Takes the folder for the files. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]).toAbsolutePath();
        TpchTable.write(folder);
        TpchTable table = TpchTable.of(folder, Query.ALL);
        System.out.println("| query | the connector, CPU ms | Spark, CPU ms | ratio |\n|---|--:|--:|--:|");
        try (SparkProcess spark = new SparkProcess(folder, 0);
                MiniCluster cluster = LocalJobs.startCluster()) {
            TableEnvironment session = LocalJobs.session(cluster);
            session.executeSql("CREATE TABLE t (%s) WITH ('connector' = 'delta', 'path' = '%s', 'scan.version' = '%d')"
                    .formatted(RowFiles.columns(Tpch.LINE_ITEM), table.root(), TpchTable.WHOLE));
            for (Query query : List.of(Query.ALL, Query.THREE)) {
                long expected = table.sum(query, TpchTable.WHOLE);
                Harness.Trial inFlink = () -> cpuMillis(session, query, expected);
                Harness.Trial inSpark = () -> {
                    SparkProcess.Answer answer = spark.sum(table.root() + "@v" + TpchTable.WHOLE, query);
                    answer.check(expected);
                    return answer.cpuMillis();
                };
                Harness.inTurns(WARM_UPS, inFlink, inSpark);
                double[] millis = Harness.inTurns(ROUNDS, inFlink, inSpark);
                Harness.printRow("| %s | %,.0f | %,.0f | %.2f |", query, millis[0], millis[1], millis[1] / millis[0]);
            }
        }
    }

    /**
     * Decimals are summed as doubles, because Flink would sum them as BigDecimals. Each is rounded to its cents, which
     * keeps the sum exact.
     */
    private static double cpuMillis(TableEnvironment session, Query query, long expected) throws Exception {
        String sums = query.toSql(
                Map.of(
                        LogicalTypeRoot.DECIMAL, "SUM(CAST(CAST(%s AS DOUBLE) * 100 + 0.5E0 AS BIGINT))",
                        LogicalTypeRoot.DATE, "SUM(CAST(TIMESTAMPDIFF(DAY, DATE '1970-01-01', %s) AS BIGINT))",
                        LogicalTypeRoot.VARCHAR, "SUM(CAST(CHAR_LENGTH(%s) AS BIGINT))"),
                "SUM(CAST(%s AS BIGINT))");
        return cpuMillis(session, sums, "t", expected);
    }

    /** Runs a query that gives one BIGINT. */
    static double cpuMillis(TableEnvironment session, String sum, String from, long expected) throws Exception {
        session.executeSql("DROP TEMPORARY VIEW IF EXISTS total");
        session.executeSql("CREATE TEMPORARY VIEW total AS SELECT %s, %s FROM %s".formatted(sum, SumSink.NULLS, from));
        double start = processMillis();
        Harness.check(SumSink.run(session, "total", Query.THREE).sum(), expected);
        return processMillis() - start;
    }

    private static double processMillis() throws IOException {
        return CpuTime.millis(ProcessHandle.current().pid());
    }
}
