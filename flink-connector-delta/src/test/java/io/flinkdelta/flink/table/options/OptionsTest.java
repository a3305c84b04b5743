package io.flinkdelta.flink.table.options;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.table.DeltaTableSourceFactory;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.PlanReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedCluster.class)
class OptionsTest {
    private static final Instant NOON = Instant.parse("2024-03-02T12:00:00Z");

    @TempDir
    Path folder;

    /** Versions 1 to 3 each add their number as a row, that many hours after noon. */
    @BeforeEach
    void createTable() throws IOException {
        TestTable table = TestTable.create(folder);
        for (int version = 1; version <= 3; version++) {
            table.commit(table.addIds("f" + version, version, version + 1));
        }
        for (int version = 0; version <= 3; version++) {
            Files.setLastModifiedTime(
                    Tables.logFile(folder, version, "json"), FileTime.from(NOON.plusSeconds(3600L * version)));
        }
    }

    private Sql declare(Sql sql, String options) {
        return sql.declare(folder, "id BIGINT", options.split(";"));
    }

    @ParameterizedTest
    @CsvSource({
        "scan.version=0, 0",
        "versionAsOf=2;scan.version= 2, 2",
        "scan.timestamp=2024-03-02 14:00:00, 2",
        "scan.timestamp=2024-03-02 13:59:59.999999, 1",
        "timestampAsOf=2024-03-02T22:30+09:00, 1",
        "scan.timestamp=2024-03-02T15:00:00Z, 3",
        "scan.timestamp=2024-03-02 15:00:00.001, 3",
        "scan.timestamp=2024-06-01, 3",
        "scan.ending-timestamp=2024-06-01, 3",
        "scan.version=3;scan.ending-timestamp=2024-06-01, 3",
        "endingVersion=1, 1",
        "scan.ending-timestamp=2024-03-02 14:30:00, 2",
        "scan.version=2;scan.ending-version=2;scan.mode=continuous, 2",
        "mode=BATCH;scan.mode=Bounded;scan.parallelism=3, 3",
        "scan.mode=bounded;delta.appendOnly=true;sink.parallelism=9;write.mode=upsert;updateCheckDelayMillis=1, 3",
        "scan.mode=bounded;scan.on-change=Skip-Commit;skipChangeCommits=true;ignoreDeletes=false, 3",
        "scan.mode=bounded;updateCheckIntervalMillis=50;scan.skipping.enabled=FALSE, 3"
    })
    void optionsNameOneVersionInEitherRuntime(String options, int version) {
        for (Sql sql : List.of(Sql.batch(), Sql.streaming())) {
            assertThat(declare(sql, options).query("SELECT * FROM t"))
                    .containsExactlyInAnyOrderElementsOf(Scans.range(1, version + 1L).stream()
                            .map(String::valueOf)
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "scan.verison=1 | no option 'scan.verison'. The nearest are `scan.version`",
                "versionAsOf=1;scan.version=2 | 'scan.version' = '2' and 'versionAsOf' = '1'",
                "table-path=/other | 'table-path' = '/other'",
                "versionAsOf=1;timestampAsOf=2024-03-02 | 'versionAsOf' = '1' and 'timestampAsOf' ="
                        + " '2024-03-02' contradict",
                "scan.version=1;startingVersion=2 | 'scan.version' = '1' and 'startingVersion' = '2' contradict",
                "scan.version=2;scan.ending-timestamp=2024-03-02 13:00:00 | contradict",
                "ignoreDeletes=true;readChangeFeed=true | 'readChangeFeed' = 'true' and"
                        + " 'ignoreDeletes' = 'true' contradict",
                "scan.version=-1 | 'scan.version' is '-1', but it must be a version number",
                "scan.timestamp=2024-02-31 | 'scan.timestamp' is '2024-02-31'",
                "scan.split.target-size=0 | must be a size above 0",
                "storage.max-retries=-1 | must be a whole number, 0 or more",
                "storage.request-timeout=soon | 'storage.request-timeout' is 'soon', but it must be a duration",
                "storage.retry-delay=1 min | leaves no time for a retry within 'storage.max-retry-duration' = '30 s'",
                "scan.skipping.enabled=yes | must be one of false, true",
                "scan.on-change=shrug | must be one of change-feed, changelog, diff, fail",
                "partition.time-zone=Europe/Atlantis | must be a time zone",
                "scan.version=4 | Version 4 does not exist. Choose a version from 0 to 3.",
                "scan.ending-version=4 | past the newest version, 3",
                "scan.timestamp=2024-03-02 | from 2024-03-02T12:00:00Z to 2024-03-02T15:00:00Z",
                "scan.timestamp=2999-01-01 | from 2024-03-02T12:00:00Z to 2024-03-02T15:00:00Z",
                "scan.ending-timestamp=2999-01-01 | from 2024-03-02T12:00:00Z to 2024-03-02T15:00:00Z",
                "scan.starting-version=5 | past the newest version, 3",
                "scan.starting-version=3;scan.ending-timestamp=2024-03-02 13:00:00 | contradict",
                "scan.mode=continuous | 'scan.mode' = 'continuous' follows the log for ever",
                "scan.starting-version=1;scan.on-change=changelog | which a batch job cannot take",
                "scan.rate-limit.rows-per-second=0 | must be a whole number, 1 or more",
                "fields.id.source=payload[x] | 'fields.id.source' is 'payload[x]', but it must be a column or a path",
                "fields.di.source=payload | feeds `di`, which is not a physical column of the DDL. The nearest are `id`"
            })
    void mistakesAreQuotedAsTyped(String options, String message) {
        declare(Sql.batch(), options).assertFails("EXPLAIN SELECT * FROM t").contains(message);
    }

    @ParameterizedTest
    @CsvSource({
        "scan.starting-version=2;mode=batch, 2 3",
        "startingVersion=0;endingVersion=1, 1",
        "scan.starting-version=LATEST;mode=batch, ''",
        "scan.starting-version=4;mode=batch, ''",
        "scan.version=1;scan.ending-version=2, 1 2",
        "scan.starting-version=2;scan.ending-timestamp=2024-06-01, 2 3",
        "scan.starting-timestamp=2024-05-01;scan.ending-timestamp=2024-06-01, ''",
        "startingTimestamp=2020-01-01;endingTimestamp=2024-03-02 14:00:00, 1 2",
        "scan.starting-timestamp=2024-03-02 14:00:00;scan.ending-version=3, 2 3",
        "scan.starting-timestamp=2024-03-02 14:00:00.0001;scan.ending-version=3, 3",
        "scan.starting-timestamp=2024-03-02 14:10:00;scan.ending-timestamp=2024-03-02 14:20:00, ''",
        "scan.starting-timestamp=2030-01-01;mode=batch, ''"
    })
    void optionsNameCommitsInEitherRuntime(String options, String ids) {
        for (Sql sql : List.of(Sql.batch(), Sql.streaming())) {
            assertThat(declare(sql, options).query("SELECT * FROM t").stream()
                            .sorted()
                            .collect(joining(" ")))
                    .isEqualTo(ids);
        }
    }

    @ParameterizedTest
    @CsvSource({"scan.version,scan.version", "scan.version,versionAsOf", "versionAsOf,scan.version"})
    @Tag("flink-internals")
    void aHintOverridesTheDdlUnderAnySpelling(String inDdl, String inHint) {
        Sql sql = declare(Sql.batch(), inDdl + "=2");

        assertThat(sql.query("SELECT id FROM t /*+ OPTIONS('%s' = '3') */ EXCEPT SELECT id FROM t".formatted(inHint)))
                .containsExactly("3");
        assertThat(sql.query("SELECT id FROM t /*+ OPTIONS('%s' = '1') */".formatted(inHint)))
                .containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource({
        "scan.timestamp=2024-03-02 22:30:00, 1",
        "scan.timestamp=2024-03-02T14:30:00Z, 1 2",
        "startingTimestamp=2024-03-02 22:30:00;endingTimestamp=2024-03-02 23:30:00, 2"
    })
    void aTimeWithoutAnOffsetIsInTheSessionsZone(String options, String ids) {
        assertThat(declare(Sql.batch().set("table.local-time-zone", "Asia/Tokyo"), options)
                        .query("SELECT * FROM t"))
                .containsExactlyInAnyOrder(ids.split(" "));
    }

    @ParameterizedTest
    @CsvSource({"UTC, Z", "Etc/UTC, Z", "GMT, Z", "Z, Z", "+00:00, Z", "Europe/London,", "Asia/Tokyo,"})
    void theWritersZoneIsKnownOnlyInAUtcSession(ZoneId session, ZoneId writer) {
        assertThat(TableOptions.parse(Map.of("path", "/t"), List.of(), session)
                        .scan()
                        .writerZone())
                .isEqualTo(writer);
    }

    @ParameterizedTest
    @CsvSource({
        "utc, UTC", "z, Z", "america/los_angeles, America/Los_Angeles", "PST, America/Los_Angeles", "jst, Asia/Tokyo",
        "+8:00, +08:00", "-08:3, -08:03", "gmt+5:30, GMT+05:30", "etc/gmt+8, Etc/GMT+8", "+8, +08:00"
    })
    void aZoneMayBeSpelledAsInSparkAndInAnyLetterCase(String typed, ZoneId zone) {
        Map<String, String> options = Map.of("path", "/t", "partition.time-zone", typed);

        assertThat(TableOptions.parse(options, List.of(), ZoneId.of("Europe/Paris"))
                        .scan()
                        .writerZone())
                .isEqualTo(zone);
    }

    @ParameterizedTest
    @CsvSource({
        "scan.on-change=changelog, ignoreDeletes, true",
        "scan.on-change=changelog;readChangeFeed=false, ignoreChanges, true",
        "scan.on-change=re-emit, ignoreChanges, false"
    })
    void aSwitchThatAHintTurnsOffLeavesOtherChoicesAlone(String ddl, String hint, boolean isChangelog) {
        String plan = declare(Sql.streaming(), ddl)
                .session()
                .explainSql(
                        "SELECT * FROM t /*+ OPTIONS('%s' = 'false') */".formatted(hint), ExplainDetail.CHANGELOG_MODE);

        assertThat(plan.contains("changelogMode=[I,D]")).isEqualTo(isChangelog);
    }

    /** The DDL that the loading session has, if any, says nothing of which spelling was the hint. */
    @ParameterizedTest
    @ValueSource(strings = {"", "scan.version=3", "versionAsOf=1"})
    @Tag("flink-internals")
    void aCompiledPlanKeepsItsHintInAFreshSession(String ddlAtLoad, @TempDir Path output) throws Exception {
        String columns = "pos BIGINT METADATA FROM 'row-index' VIRTUAL, id BIGINT";
        Sql sql = Sql.streaming()
                .declare(folder, columns, "scan.version=3")
                .run("CREATE TABLE sink (id BIGINT) WITH ('connector' = 'filesystem', 'format' = 'raw', 'path' = '"
                        + output + "')");
        String plan = sql.session()
                .compilePlanSql("INSERT INTO sink SELECT id FROM t /*+ OPTIONS('versionAsOf' = '1') */")
                .asJsonString();
        Sql fresh = ddlAtLoad.isEmpty() ? Sql.streaming() : Sql.streaming().declare(folder, columns, ddlAtLoad);

        fresh.session().loadPlan(PlanReference.fromJsonString(plan)).execute().await();

        assertThat(sql.query("SELECT * FROM sink")).containsExactly("1");
        assertThat(sql.query("SELECT id FROM t")).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM HINTED",
                "SELECT t.id FROM t JOIN HINTED FOR SYSTEM_TIME AS OF t.now d ON t.id = d.id"
            })
    @Tag("flink-internals")
    void aPlanThatWouldLoseItsHintIsRefused(String query) {
        String insert = "INSERT INTO sink " + query.replace("HINTED", "copied /*+ OPTIONS('scan.version' = '1') */");
        for (Sql sql : List.of(Sql.batch(), Sql.streaming())) {
            sql.declare(folder, "id BIGINT, now AS PROCTIME()")
                    .run(
                            "CREATE TEMPORARY TABLE copied LIKE t",
                            "CREATE TABLE sink (id BIGINT) WITH ('connector' = 'blackhole')",
                            "EXPLAIN " + insert);

            assertThatThrownBy(() -> sql.session().compilePlanSql(insert))
                    .hasStackTraceContaining("would lose the hint");
        }
    }

    /** The table has file times up to version 2, which the copy makes later than the timestamps that follow. */
    @Test
    void inCommitTimestampsOutrankFileTimes(@TempDir Path copy) throws IOException {
        Tables.copy("spark-time-travel-in-commit", copy);
        for (int version = 0; version <= 6; version++) {
            Files.setLastModifiedTime(
                    Tables.logFile(copy, version, "json"), FileTime.from(NOON.plusSeconds(3600L * version)));
        }
        String columns = "id BIGINT, v BIGINT METADATA FROM 'commit-version' VIRTUAL, ts TIMESTAMP_LTZ(3)"
                + " METADATA FROM 'commit-timestamp' VIRTUAL";
        Function<String, List<String>> asOf = time ->
                Sql.batch().declare(copy, columns, "scan.timestamp=" + time).query("SELECT DISTINCT v, ts FROM t");

        assertThat(asOf.apply("2024-03-02 13:30:00")).containsExactly("1, 2024-03-02T13:00:00Z");
        assertThat(asOf.apply("2024-03-02 17:30:00")).containsExactly("2, 2024-03-02T14:00:00Z");
        assertThat(asOf.apply("2026-12-25T08:45:19.812Z")).containsExactly("4, 2026-12-25T08:45:19.178Z");
        assertThat(asOf.apply("2026-12-25T08:45:19.813Z")).containsExactly("5, 2026-12-25T08:45:19.813Z");
    }

    @Test
    void theDocsListEveryOptionAndMetadataColumn() throws IOException {
        String options = Files.readString(Path.of("../docs/options.md"));
        String columns = Files.readString(Path.of("../docs/columns.md"));

        assertThat(new DeltaTableSourceFactory().optionalOptions())
                .allSatisfy(option -> assertThat(options).contains("`" + option.key() + "`"));
        assertThat(MetadataColumn.values())
                .allSatisfy(column -> assertThat(columns).contains("`" + column.key() + "`"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    path                                       | /lake/orders/_delta_log   | the folder that holds _delta_log
    table_path                                 | s3://lake/t/_delta_log/   | the folder that holds _delta_log
    path                                       | ~/lake/orders             | Write the full path
    scan.poll-interval                         | 30                        | with its unit, such as 1 s
    storage.request-timeout                    | 60                        | with its unit, such as 1 s
    lookup.full-cache.periodic-reload.interval | 5                         | with its unit, such as 1 s
    scan.split.target-size                     | 128                       | with its unit, such as 128 mb
    """)
    void whatPeopleTypeIsExplained(String key, String value, String advice) {
        Map<String, String> options = key.endsWith("path") ? Map.of(key, value) : Map.of("path", "/t", key, value);

        assertThatThrownBy(() -> TableOptions.parse(options, List.of(), ZoneOffset.UTC))
                .hasMessageContainingAll(key, value, advice);
    }

    @Test
    void aSchemeMatchesInAnyLetterCase() {
        assertThat(TableOptions.parse(
                                Map.of("path", "S3://Lake/Orders", "s3.region", "us-east-1"), List.of(), ZoneOffset.UTC)
                        .table()
                        .root())
                .hasToString("s3://Lake/Orders");
        assertThat(Tables.locate("FILE:///Lake/my_delta_log")).hasToString("file:/Lake/my_delta_log");
    }
}
