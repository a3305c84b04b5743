package io.flinkdelta.flink.table.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files the log rules out, on tables that Spark wrote. */
@ExtendWith(SharedCluster.class)
class SkippedFilesTest {

    /** Ten files of three rows. In the first eight, all but {@code id} is constant. The last has one value and NULL. */
    private static Sql clustered(String... options) {
        Sql sql = Sql.batch()
                .declare(
                        Tables.named("spark-skip-partition-like"),
                        "id BIGINT, d DATE, s STRING, k INT, m DECIMAL(6, 2), r ROW<code STRING>",
                        options);
        sql.session().createTemporarySystemFunction("isEven", IsEven.class);
        sql.session().createTemporarySystemFunction("isWanted", IsWanted.class);
        sql.session().createTemporarySystemFunction("isLucky", IsLucky.class);
        return sql;
    }

    /** Depends on its argument alone. */
    public static class IsEven extends ScalarFunction {
        private static final long serialVersionUID = 1L;

        public boolean eval(Integer number) {
            return number != null && number % 2 == 0;
        }
    }

    /** Declares that it is not deterministic. */
    public static final class IsLucky extends IsEven {
        private static final long serialVersionUID = 1L;

        @Override
        public boolean isDeterministic() {
            return false;
        }
    }

    /** Depends on a parameter of the job, which only an operator has. */
    public static final class IsWanted extends ScalarFunction {
        private static final long serialVersionUID = 1L;
        private String wanted;

        @Override
        public void open(FunctionContext context) {
            wanted = context.getJobParameter("wanted", "nothing");
        }

        public boolean eval(String text) {
            return wanted.equals(text);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            id = 4                                  | 9 | 0
            id BETWEEN 2 AND 6                      | 7 | 0
            id IN (0, 29, 77)                       | 8 | 0
            NOT (id < 27 AND k <> 3)                | 7 | 0
            k NOT IN (-7, 9)                        | 2 | 0
            k IS NULL                               | 9 | 0
            s LIKE 'b%'                             | 6 | 0
            s LIKE 'b%7'                            | 6 | 2
            t.r.code > 'c1'                         | 6 | 0
            CAST(k AS BIGINT) > 28                  | 9 | 0
            CAST(m AS DECIMAL(12, 4)) < 1.2501      | 7 | 0
            MONTH(d) = 2                            | 0 | 5
            MOD(k, 7) = 3                           | 0 | 7
            UPPER(s) LIKE '%X'                      | 0 | 5
            k > m                                   | 0 | 2
            MONTH(d) = 2 AND id < 9                 | 7 | 2
            MONTH(d) = 7 OR id = 0                  | 0 | 5
            isEven(k) AND id > 5                    | 2 | 3
            isLucky(k)                              | 0 | 0
            """)
    void byBoundsAndByConstants(String filter, long byStatistics, long byConstants) {
        Metrics.Run run = Metrics.runBothWays(clustered(), "SELECT id FROM t WHERE " + filter);

        assertThat(run.rows()).isNotEmpty();
        assertThat(run.count("numFilesSeen")).isEqualTo(10);
        assertThat(run.count("numFilesSkippedByStatistics")).isEqualTo(byStatistics);
        assertThat(run.count("numFilesSkippedByConstants")).isEqualTo(byConstants);
    }

    @Test
    void partitionLikeFiltersCanBeTurnedOff() {
        Metrics.Run run = Metrics.runBothWays(
                clustered("scan.skipping.partition-like.enabled=false"),
                "SELECT id FROM t WHERE MONTH(d) = 2 AND id < 9");

        assertThat(run.count("numFilesToRead")).isEqualTo(3);
    }

    @Test
    void aFunctionThatNeedsItsOperatorSkipsNothing() {
        Sql sql = clustered();
        sql.session().getConfig().addJobParameter("wanted", "Gamma");

        Metrics.Run run = Metrics.runBothWays(sql, "SELECT id FROM t WHERE isWanted(s)");

        assertThat(run.rows()).containsExactlyInAnyOrder("12", "13", "14");
        assertThat(run.count("numFilesToRead")).isEqualTo(10);
    }

    @Test
    void aFilterThatThrowsOnAConstantFailsOnlyIfItsRowsGetThere() {
        assertThat(clustered().query("SELECT id FROM t WHERE s LIKE 'b-%' AND CAST(SUBSTRING(s FROM 3) AS INT) = 17"))
                .containsExactlyInAnyOrder("15", "16", "17");
        clustered()
                .assertFails("SELECT id FROM t WHERE id < 3 AND CAST(s AS INT) = 1")
                .contains("failed on row 0");
    }

    /** Six files are in a checkpoint that has only {@code stats_parsed}, and the seventh is in a commit. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            p = DATE '2024-01-02'                                         | 4 | 3
            DAYOFMONTH(p) = 1 AND id > 3                                  | 4 | 2
            p = DATE '2024-01-03' OR id = 0                               | 0 | 2
            m >= 20 AND t.r.a > -14                                       | 0 | 2
            ts IS NULL                                                    | 0 | 1
            s LIKE '%3'                                                   | 0 | 1
            ts > CAST('2024-01-01 09:00:12.0005' AS TIMESTAMP_LTZ(6))     | 0 | 3
            ts > TIMESTAMP '2024-01-01 09:00:12.0005'                     | 0 | 3
            ts > '2024-01-01 09:00:12.0005'                               | 0 | 3
            TIMESTAMP '2024-01-01 09:00:04' > ts                          | 0 | 1
            ts = TIMESTAMP '2024-01-01 09:00:13' OR id = 0                | 0 | 2
            ts BETWEEN TIMESTAMP '2024-01-01 09:00:05' AND TIMESTAMP '2024-01-01 09:00:09' | 0 | 2
            CAST(ts AS DATE) > DATE '2024-01-01' OR id = 0                | 0 | 1
            p > '2024-01-02'                                              | 6 | 1
            """)
    void byPartitionsAndParsedStatistics(String filter, long byPartition, long read) {
        Sql sql = Sql.batch()
                .set("table.local-time-zone", "Asia/Tokyo")
                .declare(
                        Tables.named("spark-checkpoint-struct-statistics"),
                        "id BIGINT, p DATE, s STRING, m DECIMAL(20, 2), ts TIMESTAMP_LTZ(6), r ROW<a INT>");

        Metrics.Run run = Metrics.runBothWays(sql, "SELECT id FROM t WHERE " + filter);

        assertThat(run.rows()).isNotEmpty();
        assertThat(run.count("numFilesSkippedByPartition")).isEqualTo(byPartition);
        assertThat(run.count("numFilesToRead")).isEqualTo(read);
    }

    /** Each filter matches a row that lies outside the logged bounds, or in a column that only seems constant. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "s > 'pppppppppppppppppppppppppppppppp' AND id < 4",
                "CHAR_LENGTH(s) > 32 AND id < 4",
                "ts > CAST('2024-01-01 00:00:00.001' AS TIMESTAMP_LTZ(6))",
                "ntz > TIMESTAMP '2024-01-01 00:00:00.001'",
                "u > '～'",
                "x > 1E300",
                "CAST(x AS STRING) = 'NaN'",
                "f > 0.3E0 AND f < 1",
                "l = 9007199254740993"
            })
    void inexactStatisticsLoseNoRow(String filter) {
        Sql sql = Sql.batch()
                .declare(
                        Tables.named("spark-skip-traps"),
                        "id BIGINT, s STRING, u STRING, ts TIMESTAMP_LTZ(6), ntz TIMESTAMP(6), x DOUBLE, f FLOAT, l BIGINT");

        assertThat(Metrics.runBothWays(sql, "SELECT id FROM t WHERE " + filter).rows())
                .isNotEmpty();
    }

    /** Five files have bounds for their paths, the sixth has none, and the last has only NULL. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            t.v.seq = 130                       | null | 2
            t.v.usr.id >= 990                   | null | 3
            t.v.kind >= 'c' AND t.v.kind < 'd'  | null | 2
            t.v.kind IS NULL                    | null | 7
            t.v.seq = 130 OR id = 0             | null | 3
            t.v.kind >= 'c' AND t.v.kind < 'd'  | fail | 2
            t.v.usr.id >= 990                   | fail | 3
            t.v.seq = 130 OR id = 0             | fail | 3
            """)
    void byTheBoundsOfVariantPaths(String filter, String onMismatch, long read) {
        Sql sql = Sql.batch()
                .declare(
                        Tables.named("spark-variant-log-statistics"),
                        "id BIGINT, v ROW<seq BIGINT, kind STRING, usr ROW<id BIGINT>>",
                        "variant.on-mismatch=" + onMismatch);

        Metrics.Run run = Metrics.runBothWays(sql, "SELECT id FROM t WHERE " + filter);

        assertThat(run.rows()).isNotEmpty();
        assertThat(run.count("numFilesToRead")).isEqualTo(read);
    }

    @Test
    void theBoundsOfNumbersSayNothingOfTheirText() {
        Sql sql = Sql.batch().declare(Tables.named("spark-variant-log-statistics"), "id BIGINT, v ROW<seq STRING>");

        assertThat(Metrics.runBothWays(sql, "SELECT id FROM t WHERE t.v.seq = '70'")
                        .rows())
                .containsExactly("7");
    }

    @Test
    void scansWithDifferentFiltersAreNotMerged() {
        Sql sql = clustered();
        String query = "SELECT id FROM t WHERE k = 3 UNION ALL SELECT id FROM t WHERE k = 8"
                + " UNION ALL SELECT id FROM t WHERE isEven(k) AND id < 6";

        assertThat(sql.query(query)).containsExactlyInAnyOrder("3", "4", "5", "6", "7", "8", "9", "10", "11");
        assertThat(sql.session().explainSql(query))
                .contains("filter=[=(k, 3)]", "filter=[=(k, 8)]", "filter=[and(isEven(k), <(id, 6))]");
    }

    /** Each file has one instant, an hour after the last, around the night in which 01:30 came twice. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        ts = TIMESTAMP '2024-11-03 01:30:00'          | 1 2   | 3
        ts > TIMESTAMP '2024-11-03 01:45:00.000000'   | 3 4   | 2
        ts > TIMESTAMP '2024-11-03 01:45:00'          | 2 3 4 | 2
        ts <= TIMESTAMP '2024-11-03 01:30:00.000000'  | 0 1 2 | 2
        """)
    void wallTimesThatComeTwice(String filter, String ids, long skipped, @TempDir Path folder) throws IOException {
        TestTable table = TestTable.create(folder, "ts:timestamp");
        for (int id = 0; id < 5; id++) {
            String partition = "'partitionValues':{'ts':'2024-11-03T%02d:30:00Z'}".formatted(7 + id);
            table.commit(TestTable.add("f" + id, table.writeIds("f" + id, id, id + 1), partition));
        }
        Sql sql = Sql.batch()
                .set("table.local-time-zone", "America/Los_Angeles")
                .declare(folder, "id BIGINT, ts TIMESTAMP_LTZ(6)", "scan.skipping.partition-like.enabled=false");

        Metrics.Run run = Metrics.runBothWays(sql, "SELECT id FROM t WHERE " + filter);

        assertThat(run.rows()).containsExactlyInAnyOrder(ids.split(" ", -1));
        assertThat(run.count("numFilesSkippedByPartition")).isEqualTo(skipped);
    }
}
