package io.flinkdelta.flink.table.pushdown;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters on the current time skip files in batch, by the very value that Flink's own filter uses. */
@ExtendWith(SharedCluster.class)
@Tag("flink-internals")
class CurrentTimeFolderTest {
    private static final String COLUMNS = "id BIGINT, d DATE, ts TIMESTAMP_LTZ(6), ntz TIMESTAMP(6), p DATE, s STRING";
    private static final MessageType TYPE =
            MessageTypeParser.parseMessageType("message m { optional int64 id; optional int32 d (DATE);"
                    + " optional int64 ts (TIMESTAMP(MICROS,true)); optional int64 ntz (TIMESTAMP(MICROS,false)); }");

    /** Each is false for the year 2001. */
    private static final List<String> CONDITIONS = List.of(
            "p >= CURRENT_DATE - INTERVAL '2' DAY",
            "p = CURRENT_DATE",
            "p >= CAST(NOW() AS DATE)",
            "p >= CAST(NOW() - INTERVAL '1' DAY AS DATE)",
            "p + INTERVAL '1' DAY >= CURRENT_DATE",
            "p >= CURRENT_DATE - INTERVAL '36' HOUR",
            "YEAR(p) = YEAR(CURRENT_DATE)",
            "s >= DATE_FORMAT(CURRENT_TIMESTAMP, 'yyyy-MM-dd')",
            "s = CAST(CURRENT_DATE AS STRING)",
            "d BETWEEN TIMESTAMPADD(DAY, -1, CURRENT_DATE) AND CURRENT_DATE",
            "NOT (d < CURRENT_DATE - INTERVAL '1' MONTH) OR id < -1000",
            "ts >= NOW() - INTERVAL '5' HOUR",
            "ts > CURRENT_TIMESTAMP",
            "ts >= TIMESTAMPADD(HOUR, -7, LOCALTIMESTAMP)",
            "ts >= CAST(CURRENT_DATE AS TIMESTAMP_LTZ)",
            "ts >= FLOOR(NOW() TO DAY)",
            "CAST(ts AS DATE) = CURRENT_DATE",
            "ntz >= LOCALTIMESTAMP - INTERVAL '5' HOUR",
            "ntz >= NOW() - INTERVAL '5' HOUR",
            "ntz BETWEEN NOW() - INTERVAL '1' DAY AND NOW()");

    @TempDir
    Path folder;

    /** There is a file for every third hour around now, and one of 2001 that the log has and the folder lacks. */
    @BeforeEach
    void createTable() throws IOException {
        TestTable table = new TestTable(folder)
                .commit(
                        "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':['timestampNtz'],'writerFeatures':['timestampNtz']}}",
                        TestTable.metadataWith(
                                "t",
                                TestTable.fields("d:date", "ts:timestamp", "ntz:timestamp_ntz", "p:date", "s:string"),
                                "'p','s'",
                                ""));
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        List<String> adds = new ArrayList<>();
        for (int hours = -72; hours <= 48; hours += 3) {
            adds.add(add(hours, now.plus(Duration.ofHours(hours))));
        }
        table.commit(adds.toArray(String[]::new)).commit(add(-1000, Instant.parse("2001-01-01T00:00:00Z")));
        Files.delete(folder.resolve("f-1000"));
    }

    private String add(long id, Instant time) throws IOException {
        Path file = folder.resolve("f" + id);
        LocalDate day = LocalDate.ofInstant(time, ZoneOffset.UTC);
        long micros = time.toEpochMilli() * 1000;
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(TYPE)
                .build()) {
            writer.write(new SimpleGroup(TYPE)
                    .append("id", id)
                    .append("d", (int) day.toEpochDay())
                    .append("ts", micros)
                    .append("ntz", micros));
        }
        // The bounds of the dates are wide, so that they are not constants.
        String bounds = "{'id':%d,'d':'%s','ts':'%s','ntz':'%s'}";
        String wallTime = time.toString().replace("Z", "");
        String stats = "{'numRecords':1,'minValues':%s,'maxValues':%s,'nullCount':{'id':0,'d':0,'ts':0,'ntz':0}}"
                .formatted(
                        bounds.formatted(id, day.minusDays(1), time, wallTime),
                        bounds.formatted(id, day, time, wallTime));
        return TestTable.add(
                "f" + id,
                Files.size(file),
                "'partitionValues':{'p':'%s','s':'%1$s'},'stats':'%s'".formatted(day, stats.replace("'", "\\'")));
    }

    /** One statement has one clock, so it can compare each filter with the same one that skips nothing. */
    @ParameterizedTest
    @ValueSource(strings = {"Pacific/Kiritimati", "America/Los_Angeles"})
    void filesAreSkippedAndNoRowIsLost(String zone) {
        Sql sql = Sql.batch()
                .set("table.local-time-zone", zone)
                .declare(folder, COLUMNS, "scan.parallelism=1")
                .run("CREATE TABLE unskipped WITH ('scan.version' = '1', 'scan.skipping.enabled' = 'false') LIKE t");
        String filtered = CONDITIONS.stream()
                .map(condition ->
                        "SELECT %d, id, 1 FROM t WHERE %s".formatted(CONDITIONS.indexOf(condition), condition))
                .collect(joining(" UNION ALL "));
        String outcomes = CONDITIONS.stream()
                .map(condition -> "ROW(%d, %s)".formatted(CONDITIONS.indexOf(condition), condition))
                .collect(joining(", "));

        List<List<Object>> rows = sql.values(filtered
                + " UNION ALL SELECT n, id, 0 FROM (SELECT id, ARRAY[%s] a FROM unskipped), UNNEST(a) u(n, holds) WHERE holds"
                        .formatted(outcomes));

        Map<Object, List<String>> bySide = rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.get(2).toString(),
                        Collectors.mapping(
                                row -> CONDITIONS.get(((Number) row.get(0)).intValue()) + " for " + row.get(1),
                                Collectors.toList())));
        assertThat(bySide.get("1"))
                .hasSizeGreaterThan(CONDITIONS.size())
                .containsExactlyInAnyOrderElementsOf(bySide.get("0"));
    }

    /** Before the plan runs, the session moves to a zone in which it is always another day. */
    @Test
    void aCompiledPlanSkipsByTheDayOnWhichItRuns(@TempDir Path output) throws Exception {
        Sql sql = Sql.batch()
                .set("table.local-time-zone", "Pacific/Kiritimati")
                .declare(folder, COLUMNS)
                .run(
                        "CREATE TABLE sink (same BOOLEAN) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s')"
                                .formatted(output));
        String plan = sql.session()
                .compilePlanSql("INSERT INTO sink SELECT TRUE FROM t WHERE p = CURRENT_DATE")
                .asJsonString();

        sql.set("table.local-time-zone", "Pacific/Pago_Pago")
                .session()
                .executePlan(PlanReference.fromJsonString(plan))
                .await();

        assertThat(sql.query("SELECT * FROM sink")).hasSize(8);
    }

    @Test
    void aClockThatMovesFromRowToRowSkipsNothing() {
        Sql.batch()
                .declare(folder, COLUMNS)
                .assertFails("SELECT id FROM t WHERE ts > CURRENT_ROW_TIMESTAMP()")
                .contains("f-1000");
        Sql.streaming()
                .declare(folder, COLUMNS, "scan.mode=bounded")
                .assertFails("SELECT id FROM t WHERE p = CURRENT_DATE")
                .contains("f-1000");
    }

    /** Gives the value of a setting, as it is when Flink generates the code. */
    public static final class Configured extends ScalarFunction implements SpecializedFunction {
        private static final long serialVersionUID = 1L;

        private String wanted = "";

        @Override
        public UserDefinedFunction specialize(SpecializedContext context) {
            Configured specialized = new Configured();
            specialized.wanted = context.getConfiguration()
                    .get(ConfigOptions.key("table.first-day").stringType().defaultValue("9999"));
            return specialized;
        }

        public boolean eval(String day) {
            return day.compareTo(wanted) >= 0;
        }
    }

    @Test
    void skippingHasAllTheSettingsThatFlinksOwnFilterHas() {
        Sql sql = Sql.batch().set("table.first-day", "2002").declare(folder, COLUMNS);
        sql.session().createTemporaryFunction("configured", Configured.class);

        assertThat(sql.query("SELECT id FROM t WHERE configured(s)")).hasSize(41);
    }
}
