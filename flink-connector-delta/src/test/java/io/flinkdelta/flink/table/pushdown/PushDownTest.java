package io.flinkdelta.flink.table.pushdown;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.PlanReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** LIMIT, aggregates, joins, estimates and parallelism. */
@ExtendWith(SharedCluster.class)
class PushDownTest {
    /**
     * Version 1 has five rows for each p from 8 to 11. Deletion vectors then delete three of those below 10, and 11 is
     * removed.
     */
    private static final Path SPARK = Tables.named("spark-skip-aggregates");

    private static final String COLUMNS = "id BIGINT, p INT, x DOUBLE";
    private static final String JOIN =
            "SELECT p, COUNT(facts.id) FROM facts JOIN (SELECT CAST(id AS INT) AS k FROM t WHERE %s) ON p = k GROUP BY p";

    @TempDir
    Path folder;

    /** Files of ten ids. File n is in the partition n modulo 4. */
    private TestTable partitioned(int files, IntPredicate hasStatistics) throws IOException {
        TestTable table = TestTable.create(folder, "p:integer");
        List<String> adds = new ArrayList<>();
        for (int file = 0; file < files; file++) {
            String statistics = hasStatistics.test(file) ? ",'stats':'{\\'numRecords\\':10}'" : "";
            long size = table.writeIds("f" + file, 10L * file, 10L * file + 10);
            adds.add(TestTable.add("f" + file, size, "'partitionValues':{'p':'%d'}%s".formatted(file % 4, statistics)));
        }
        return table.commit(adds.toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT id FROM t LIMIT 25                     | 25 | 3
            SELECT id FROM t LIMIT 5 OFFSET 18            | 5  | 3
            SELECT id FROM t WHERE p = 1 LIMIT 20         | 20 | 6
            SELECT id FROM t WHERE MOD(id, 10) = 0 LIMIT 20 | 20 | 40
            SELECT id FROM t ORDER BY id DESC LIMIT 1     | 1  | 40
            """)
    void aLimitEndsPlanningOnceItsRowsAreCertain(String query, int rows, long seen) throws IOException {
        partitioned(40, file -> true);

        Metrics.Run run = Metrics.run(Sql.batch().declare(folder, "id BIGINT, p INT"), query);

        assertThat(run.rows()).hasSize(rows).doesNotHaveDuplicates();
        assertThat(run.count("numFilesSeen")).isEqualTo(seen);
    }

    @Test
    void aLimitCountsOnlyLiveRows() {
        Sql sql = Sql.batch().declare(SPARK, COLUMNS);

        assertThat(sql.query("SELECT id FROM t LIMIT 10")).hasSize(10);
        assertThat(sql.session().explainSql("SELECT id FROM t LIMIT 10")).contains("limit=[10]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT COUNT(*) FROM t                                | 12
            SELECT MIN(p), MAX(p), COUNT(*) FROM t                | 8, 10, 12
            SELECT MAX(p), COUNT(*) FROM t WHERE p < 10           | 9, 7
            SELECT COUNT(*) FROM t WHERE id >= 5                  | 8
            SELECT COUNT(*), MIN(p) FROM t WHERE MOD(p, 7) = 0    | 0, null
            """)
    void aggregatesOpenNoDataFile(String query, String expected) throws IOException {
        Sql sql = Sql.batch().declare(RecordingFileSystem.watch(SPARK), COLUMNS);

        assertThat(sql.query(query)).containsExactly(expected);
        assertThat(RecordingFileSystem.operations())
                .isNotEmpty()
                .noneMatch(operation -> operation.matches(".*\\.(parquet|bin)"));
        assertThat(sql.session().explainSql(query)).contains("aggregates=[");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT COUNT(*), MAX(p) FROM t WHERE x > 2",
                "SELECT COUNT(x), MIN(id) FROM t",
                "SELECT MAX(p + 1), COUNT(*) FILTER (WHERE p = 8) FROM t",
                "SELECT MIN(-p) FROM t",
                "SELECT MAX(CAST(p AS STRING)) FROM t",
                "SELECT MAX(p) FILTER (WHERE p < 10) FROM t",
                "SELECT COUNT(DISTINCT p) FROM t",
                "SELECT p, COUNT(x), MIN(id), MAX(id) FROM t WHERE id <> 3 GROUP BY p",
                "SELECT x, p, COUNT(*) FROM t GROUP BY x, p",
                "SELECT p, COUNT(*) FROM t GROUP BY ROLLUP(p)",
                "SELECT COUNT(*) FROM (SELECT * FROM t LIMIT 3)"
            })
    void otherAggregatesGiveWhatFlinkComputes(String query) {
        Sql unaided = Sql.batch()
                .set("table.optimizer.source.aggregate-pushdown-enabled", "false")
                .declare(SPARK, COLUMNS);

        assertThat(Sql.batch().declare(SPARK, COLUMNS).query(query))
                .containsExactlyInAnyOrderElementsOf(unaided.query(query));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        SELECT p, COUNT(*) FROM t GROUP BY p                                     | 8, 4; 9, 3; 10, 5
        SELECT COUNT(p), MAX(p), p FROM t WHERE p > 8 GROUP BY p                 | 3, 9, 9; 5, 10, 10
        SELECT p, COUNT(id) FROM t GROUP BY p HAVING COUNT(*) < 4                | 9, 3
        SELECT p, MIN(id), MAX(id), COUNT(*) FROM t WHERE p = 10 OR p = 3 GROUP BY p | 10, 10, 14, 5
        """)
    void groupsOfPartitionsOpenNoDataFile(String query, String expected) throws IOException {
        Sql sql = Sql.batch().declare(RecordingFileSystem.watch(SPARK), COLUMNS);

        assertThat(sql.query(query)).containsExactlyInAnyOrder(expected.split("; "));
        assertThat(RecordingFileSystem.operations())
                .isNotEmpty()
                .noneMatch(operation -> operation.matches(".*\\.(parquet|bin)"));
    }

    /** The protocol lets bounds be wider than the values, unless the writer says that they are tight. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"0 | 99 | null | 0", "0 | 99 | false | 0", "10 | 19 | true | 1"})
    void onlyTightBoundsAreTakenForValues(long min, long max, String isTight, long counted) throws IOException {
        TestTable table = TestTable.create(folder, "p:integer");
        String statistics =
                "{'numRecords':10,'minValues':{'id':%d},'maxValues':{'id':%d},'nullCount':{'id':0},'tightBounds':%s}"
                        .formatted(min, max, isTight);
        table.commit(TestTable.add(
                "f",
                table.writeIds("f", 10, 20),
                "'partitionValues':{'p':null},'stats':'%s'".formatted(statistics.replace("'", "\\'"))));

        Metrics.Run run = Metrics.runBothWays(
                Sql.batch().declare(folder, "id BIGINT, p INT"),
                "SELECT p, MIN(id), MAX(id), COUNT(p) FROM t GROUP BY p");

        assertThat(run.rows()).containsExactly("null, 10, 19, 0");
        assertThat(run.count("numFilesCounted")).isEqualTo(counted);
    }

    /** Flink offers each of these to the source as if the expression were the column. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT MOD(p, 2), COUNT(*) FROM t GROUP BY MOD(p, 2)",
                "SELECT COUNT(NULLIF(p, 8)) FROM t",
                "SELECT p, COUNT(NULLIF(id, 11)) FROM t GROUP BY p",
                "SELECT p, COUNT(*), MIN(id), MAX(id) FROM t GROUP BY p"
            })
    @Tag("flink-internals")
    void anExpressionIsNeverTakenForItsColumn(String query) {
        for (String disabled : List.of("SortAgg", "HashAgg")) {
            Sql sql = Sql.batch()
                    .set("table.exec.disabled-operators", disabled)
                    .set("table.optimizer.agg-phase-strategy", "TWO_PHASE")
                    .declare(SPARK, COLUMNS);
            assertThat(sql.session().explainSql(query).contains("aggregates=[")).isEqualTo(query.contains("MIN"));
            assertThat(sql.query(query))
                    .containsExactlyInAnyOrderElementsOf(
                            sql.set("table.optimizer.source.aggregate-pushdown-enabled", "false")
                                    .query(query));
        }
    }

    @Test
    void filesWithoutStatisticsAreCountedFromTheirFooters() throws IOException {
        partitioned(8, file -> file > 2);
        byte[] bytes = Files.readAllBytes(folder.resolve("f0"));
        Arrays.fill(bytes, 4, 40, (byte) -1);
        Files.write(folder.resolve("f0"), bytes);

        Metrics.Run run =
                Metrics.runBothWays(Sql.batch().declare(folder, "id BIGINT, p INT"), "SELECT COUNT(*), MIN(p) FROM t");

        assertThat(run.rows()).containsExactly("80, 0");
        assertThat(run.count("numFilesCounted")).isEqualTo(5);
    }

    @Test
    void aPartitionWhoseRowsAreAllDeletedIsNoMaximum() throws IOException {
        String deleted = "'deletionVector':{" + DeletionVectors.inline(0, 1) + "},'partitionValues':{'p':'9'}";
        TestTable table = partitioned(2, file -> true);
        table.commit(
                TestTable.add("counted", table.writeIds("counted", 0, 2), deleted + ",'stats':'{\\'numRecords\\':2}'"),
                TestTable.add("read", table.writeIds("read", 0, 2), deleted));

        assertThat(Sql.batch().declare(folder, "p INT").query("SELECT MAX(p), COUNT(*) FROM t"))
                .containsExactly("1, 20");
    }

    @Test
    void aCompiledPlanKeepsItsPushDownsOrSaysWhyNot(@TempDir Path out) throws Exception {
        TestTable table = partitioned(8, file -> true);
        Sql sql = Sql.batch().declare(folder, "id BIGINT, p INT");
        sql.session()
                .executeSql(
                        "CREATE TABLE o (a BIGINT, b BIGINT) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv')"
                                .formatted(out));
        String plan = sql.session()
                .compilePlanSql("INSERT INTO o SELECT COUNT(*), MAX(p) FROM t WHERE MOD(p, 2) = 0 GROUP BY p"
                        + " UNION ALL (SELECT -1, p FROM t WHERE p = 3 LIMIT 1)")
                .asJsonString();

        Sql.batch().session().executePlan(PlanReference.fromJsonString(plan)).await();

        assertThat(plan).contains("AggregatePushDown", "LimitPushDown");
        assertThat(sql.query("SELECT * FROM o")).containsExactlyInAnyOrder("20, 0", "20, 2", "-1, 3");

        table.commit(TestTable.metadataWith("first-table", TestTable.fields("p:integer"), "", ""));

        assertThatThrownBy(() -> Sql.batch().session().executePlan(PlanReference.fromJsonString(plan)))
                .hasMessageContaining("Compile the plan again");
    }

    /** Declares {@code facts}, and {@code t} for the other side, whose rows have the ids 0 to 9. */
    private Sql star(Sql sql, Path dimension, String... options) throws IOException {
        partitioned(40, file -> true);
        TestTable keys = TestTable.create(dimension);
        keys.commit(keys.addIds("keys", 0, 10));
        sql.declare(folder, "id BIGINT, p INT", options);
        sql.session().executeSql("CREATE TABLE facts PARTITIONED BY (p) LIKE t");
        return sql.declare(dimension, "id BIGINT");
    }

    @ParameterizedTest
    @CsvSource({"true, 'MOD(id, 2) = 1', 20", "true, 'id IN (1, 3)', 20", "false, 'id IN (1, 3)', 0"})
    @Tag("flink-internals")
    void aJoinPrunesPartitions(boolean isEnabled, String filter, long skipped, @TempDir Path dimension)
            throws IOException {
        Metrics.Run run =
                Metrics.run(star(Sql.batch(), dimension, "scan.skipping.enabled=" + isEnabled), JOIN.formatted(filter));

        assertThat(run.rows()).containsExactlyInAnyOrder("1, 100", "3, 100");
        assertThat(run.count("numFilesSkippedByJoin")).isEqualTo(skipped);
    }

    @Test
    void twoJoinsOfOneTableKeepTheirOwnPartitions(@TempDir Path dimension) throws IOException {
        assertThat(star(Sql.batch(), dimension)
                        .query(JOIN.formatted("MOD(id, 10) = 1") + " UNION ALL " + JOIN.formatted("MOD(id, 10) = 2")
                                + " UNION ALL SELECT MIN(p), COUNT(id) FROM facts"))
                .containsExactlyInAnyOrder("1, 100", "2, 100", "0, 400");
    }

    @Test
    @Tag("flink-internals")
    void withoutScalaAJoinPrunesNothing(@TempDir Path dimension) throws IOException {
        ClassLoader withoutScala = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("scala.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        Sql sql = star(Sql.batch(withoutScala), dimension);

        assertThat(sql.session().explainSql(JOIN.formatted("MOD(id, 2) = 1")))
                .contains("Join")
                .doesNotContain("DynamicFiltering");
    }

    private static double estimate(Sql sql, String query) {
        String plan = sql.session().explainSql(query, ExplainDetail.ESTIMATED_COST);
        return Double.parseDouble(Pattern.compile("TableSourceScan.*rowcount = ([^,]+)")
                .matcher(plan)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    @Test
    void theEstimateComesFromTheLog() throws IOException {
        partitioned(40, file -> true);
        Sql sql = Sql.batch().declare(folder, "id BIGINT, p INT");

        assertThat(estimate(sql, "SELECT * FROM t")).isEqualTo(400);
        assertThat(estimate(sql, "SELECT * FROM t WHERE p = 1")).isBetween(1.0, 200.0);
    }

    @Test
    void orFromTheChecksumFileAlone() throws IOException {
        Tables.copy("spark-skip-aggregates", folder);
        Sql sql = Sql.batch().declare(RecordingFileSystem.watch(folder), COLUMNS);

        assertThat(estimate(sql, "SELECT * FROM t")).isBetween(12.0, 1000.0);
        assertThat(RecordingFileSystem.operations())
                .contains("open 3.crc")
                .noneMatch(operation -> operation.matches("open .*json"));
    }

    @ParameterizedTest
    @CsvSource({"8, TRUE, 3", "2, TRUE, 2", "8, p < 2, 2", "8, p = 1, 1"})
    void batchParallelismFollowsTheFilesToRead(String most, String filter, int readers) throws IOException {
        partitioned(40, file -> true);
        Sql sql = Sql.batch().set("parallelism.default", most).declare(folder, "id BIGINT, p INT");

        assertThat(Metrics.run(sql, "SELECT SUM(id) FROM t WHERE " + filter).readers())
                .isEqualTo(readers);
        assertThat(Metrics.run(sql, "SELECT SUM(id) FROM t /*+ OPTIONS('scan.parallelism' = '4') */")
                        .readers())
                .isEqualTo(4);
    }
}
