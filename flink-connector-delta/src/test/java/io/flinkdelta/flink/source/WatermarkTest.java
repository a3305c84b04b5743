package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.EventTable;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.RunningQuery;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@ExtendWith(SharedCluster.class)
class WatermarkTest {
    private static final String COLUMNS = "id BIGINT, ts TIMESTAMP_LTZ(3), WATERMARK FOR ts AS ts";
    private static final long HOUR = 3600;

    /** A row that is late for its window is dropped. */
    private static final String HOURLY = "SELECT HOUR(window_start), COUNT(*) FROM"
            + " TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' HOUR)) GROUP BY window_start, window_end";

    @TempDir
    Path folder;

    private EventTable events;
    private TestTable table;

    @BeforeEach
    void createTable() throws IOException {
        events = new EventTable(folder.resolve("events"));
        table = events.table();
    }

    private String hour(long hour) throws IOException {
        return events.add(hour * HOUR, (hour + 1) * HOUR);
    }

    private Sql declare(String columns, String... options) {
        return Sql.streaming()
                .set("parallelism.default", "4")
                .declare(
                        table.root(),
                        columns,
                        Stream.concat(
                                        Stream.of(options),
                                        Stream.of("scan.poll-interval=10 ms", "scan.split.target-size=100 kb"))
                                .toArray(String[]::new));
    }

    private static List<String> fullHours(int hours) {
        return IntStream.range(0, hours).mapToObj(hour -> hour + ", " + HOUR).toList();
    }

    /** The stream does not end, so the windows are fired by a watermark. One file has no statistics. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                COLUMNS + " | scan.mode=auto",
                COLUMNS + " | scan.starting-version=0",
                COLUMNS + " | scan.version=2;scan.mode=continuous;scan.parallelism=1",
                COLUMNS + " | scan.starting-version=0;scan.skipping.enabled=false",
                "id BIGINT, ts AS TO_TIMESTAMP_LTZ(id, 0), WATERMARK FOR ts AS ts | scan.starting-version=0",
                "id BIGINT, ts AS TO_TIMESTAMP_LTZ(id * 1000, 3), WATERMARK FOR ts AS ts | scan.starting-version=0",
                COLUMNS + " | scan.version=2;scan.mode=continuous;scan.on-change=changelog"
            })
    void noRowIsLateForTheOrderOfFilesAndCommits(String columns, String options) throws Exception {
        table.commit(hour(9), hour(2), hour(7))
                .commit(hour(8), hour(1))
                .commit(hour(4), events.addWithoutStatistics(3 * HOUR, 4 * HOUR), hour(6))
                .commit(hour(0))
                .commit(hour(5));

        try (RunningQuery query = declare(columns, options.split(";")).start(HOURLY)) {
            assertThat(query.take(9)).containsExactlyElementsOf(fullHours(9));

            table.commit(hour(12), hour(10), hour(11));
            assertThat(query.take(3)).containsExactlyElementsOf(fullHours(12).subList(9, 12));
        }
    }

    /** The last file would take hours at this rate. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                COLUMNS + " | scan.mode=bounded",
                COLUMNS + " | scan.starting-version=0",
                COLUMNS + " | scan.on-change=changelog",
                "id BIGINT, ts AS TO_TIMESTAMP_LTZ(id, 0), WATERMARK FOR ts AS ts | scan.mode=auto",
                "r TIMESTAMP_LTZ(3), ts AS r, WATERMARK FOR ts AS ts | fields.r.source=ts",
                "r TIMESTAMP_LTZ(6), ts AS CAST(r AS TIMESTAMP_LTZ(3)), WATERMARK FOR ts AS ts | fields.r.source=ts"
            })
    void windowsFireDuringTheBackfill(String columns, String option) throws Exception {
        table.commit(
                events.add(5 * HOUR, 100 * HOUR),
                events.add(2 * HOUR, 2 * HOUR + 3),
                events.add(0, 1),
                events.add(HOUR, HOUR + 2));

        try (RunningQuery query = declare(columns, option, "scan.rate-limit.rows-per-second=40", "scan.parallelism=1")
                .start(HOURLY)) {
            assertThat(query.take(2)).containsExactly("0, 1", "1, 2");
        }
    }

    @Test
    void theWatermarkStaysBelowAFilesFirstRow() throws IOException {
        for (int second : new int[] {5, 3, 4, 0, 2, 1}) {
            table.commit(events.add(second, second + 1));
        }
        Sql sql = declare(
                        "id BIGINT, ts TIMESTAMP_LTZ(3), WATERMARK FOR ts AS ts + INTERVAL '1' HOUR",
                        "scan.mode=bounded",
                        "scan.parallelism=1")
                .set("parallelism.default", "1");

        assertThat(sql.query("SELECT id - " + EventTable.BASE + ", CURRENT_WATERMARK(ts) FROM t"))
                .startsWith("0, null", "1, 2024-01-01T00:00:00.999Z", "2, 2024-01-01T00:00:01.999Z")
                .hasSize(6);
    }

    /** The files are logged with the later one first. */
    @ParameterizedTest
    @ValueSource(strings = {"r.x", "r"})
    void aNestedTimeOrdersTheFiles(String selected) throws IOException {
        String fields = "{'name':'r','nullable':true,'metadata':{},'type':{'type':'struct','fields':["
                + TestTable.fields("x:long", "ts:timestamp") + "]}}";
        TestTable nested = new TestTable(folder.resolve("nested"))
                .commit(TestTable.PROTOCOL, TestTable.metadataWith("n", fields, "", ""));
        for (int year : new int[] {2020, 2030}) {
            String stats = "{'minValues':{'r':{'ts':'%d-01-01T00:00:00Z'}}}"
                    .formatted(year)
                    .replace("'", "\\'");
            nested.commit(TestTable.add("f" + year, nested.writeIds("f" + year, 0, 1), "'stats':'" + stats + "'"));
        }
        Sql sql = Sql.streaming()
                .set("parallelism.default", "1")
                .declare(
                        nested.root(),
                        "r ROW<x BIGINT, ts TIMESTAMP_LTZ(3)>, f STRING METADATA FROM 'file.name', e AS r.ts, WATERMARK FOR e AS e",
                        "scan.mode=bounded");

        assertThat(sql.query("SELECT f, " + selected + " FROM t")).containsExactly("f2020, null", "f2030, null");
    }

    @Test
    void aWatermarkLeavesSkippingOn() throws IOException {
        table.commit(hour(0), hour(1), hour(2));

        Metrics.Run run = Metrics.run(
                declare(COLUMNS, "scan.mode=bounded"),
                "SELECT id FROM t WHERE ts >= CAST(TIMESTAMP '2024-01-01 02:59:59' AS TIMESTAMP_LTZ(3))");

        assertThat(run.rows()).containsExactly(String.valueOf(EventTable.BASE + 3 * HOUR - 1));
        assertThat(run.count("numFilesSkippedByStatistics")).isEqualTo(2);
    }

    /** Declares {@code t} as the union of the table and another, which is returned. */
    private EventTable declareUnion(Sql sql, String options) throws IOException {
        EventTable other = new EventTable(folder.resolve("other"));
        for (Map.Entry<String, Path> entry :
                Map.of("a", table.root(), "b", other.table().root()).entrySet()) {
            sql.session()
                    .executeSql(
                            "CREATE TABLE %s (%s) WITH ('connector' = 'delta', 'path' = '%s', 'scan.poll-interval' = '10 ms', %s)"
                                    .formatted(entry.getKey(), COLUMNS, entry.getValue(), options));
        }
        sql.session().executeSql("CREATE VIEW t AS SELECT * FROM a UNION ALL SELECT * FROM b");
        return other;
    }

    @ParameterizedTest
    @ValueSource(strings = {"fail", "changelog"})
    @Tag("flink-internals")
    void aQuietTableGoesIdleAndWakesWithoutLateRows(String onChange) throws Exception {
        Sql sql = Sql.streaming().set("parallelism.default", "4");
        declareUnion(sql, "'scan.watermark.idle-timeout' = '200 ms', 'scan.on-change' = '" + onChange + "'");
        table.commit(hour(1), hour(0));

        try (RunningQuery query = sql.start(HOURLY)) {
            assertThat(query.take(1))
                    .as("although the other table has no watermark")
                    .containsExactly("0, 3600");

            for (int first = 2; first < 14; first += 4) {
                CommonTestUtils.waitUntilCondition(
                        () -> Metrics.values(query.job().getJobID(), "sourceIdleTime").stream()
                                .allMatch(millis -> millis > 0));
                table.commit(hour(first), hour(first + 1), hour(first + 2), hour(first + 3));
                assertThat(query.take(4))
                        .containsExactlyElementsOf(fullHours(first + 3).subList(first - 1, first + 3));
            }
        }
    }

    @Test
    void alignmentHoldsATableBackUntilTheOtherCatchesUp() throws Exception {
        Sql sql = Sql.streaming().set("parallelism.default", "1").set("pipeline.watermark-alignment.buffer-size", "0");
        EventTable other = declareUnion(
                sql,
                "'scan.watermark.alignment.group' = 'g', 'scan.watermark.alignment.max-drift' = '1 min',"
                        + " 'scan.watermark.alignment.update-interval' = '20 ms'");
        other.table().commit(other.add(0, 1));
        table.commit(events.add(HOUR, HOUR + 1));

        try (RunningQuery query = sql.start("SELECT id - " + EventTable.BASE + " FROM t")) {
            JobID job = query.job().getJobID();
            assertThat(query.take(2)).containsExactlyInAnyOrder("0", "3600");
            CommonTestUtils.waitUntilCondition(
                    () -> Metrics.values(job, "watermarkAlignmentDrift").contains((HOUR - 60) * 1000));

            table.commit(events.add(2 * HOUR, 2 * HOUR + 1));
            CommonTestUtils.waitUntilCondition(
                    () -> Metrics.values(job, "pendingFiles").contains(1L));
            other.table().commit(other.add(1, 2));
            assertThat(query.take(1)).containsExactly("1");

            other.table().commit(other.add(HOUR + 1, HOUR + 2));
            assertThat(query.take(2)).containsExactlyInAnyOrder("3601", "7200");
        }
    }

    /** The other side's rows wait for the changelog's watermark, which one of four readers has seen rows for. */
    @Test
    void aChangelogServesATemporalJoin() throws Exception {
        EventTable probes = new EventTable(folder.resolve("probes"));
        probes.table().commit(probes.add(1, 2), probes.add(HOUR, HOUR + 1));
        table.commit(events.add(0, 3));
        Sql sql = declare(COLUMNS + ", PRIMARY KEY (id) NOT ENFORCED", "scan.on-change=changelog");
        sql.session()
                .executeSql("CREATE TABLE probes (%s) WITH ('connector' = 'delta', 'path' = '%s')"
                        .formatted(COLUMNS, probes.table().root()));

        try (RunningQuery query =
                sql.start("SELECT t.ts FROM probes p JOIN t FOR SYSTEM_TIME AS OF p.ts ON p.id = t.id")) {
            assertThat(query.take(1)).containsExactly("2024-01-01T00:00:01Z");
        }
    }
}
