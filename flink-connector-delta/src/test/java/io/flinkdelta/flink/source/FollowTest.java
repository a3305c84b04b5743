package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.testing.EventTable;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.RunningQuery;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.table.api.TableResult;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits to a table while a job follows it. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class FollowTest {
    @TempDir
    Path folder;

    private Path root;
    private TestTable table;

    /** Each version from 1 on adds its number as a row. */
    @BeforeEach
    void createTable() throws IOException {
        root = folder.resolve("table");
        table = TestTable.create(root);
        append(1);
        append(2);
    }

    private void append(long id) throws IOException {
        table.commit(table.addIds("f" + id, id, id + 1));
    }

    private Sql declare(Sql sql, String... options) {
        return sql.declare(
                root,
                "id BIGINT",
                Stream.concat(Stream.of(options), Stream.of("scan.poll-interval=10 ms"))
                        .toArray(String[]::new));
    }

    private RunningQuery follow(String... options) {
        return declare(Sql.streaming(), options).start("SELECT * FROM t");
    }

    @ParameterizedTest
    @CsvSource({
        "scan.mode=auto, 2",
        "scan.version=1;scan.mode=continuous, 2",
        "startingVersion=2, 1",
        "scan.on-change=changelog, 2"
    })
    void newCommitsFollowWhatIsThere(String options, int earlierRows) throws Exception {
        try (RunningQuery query = follow(options.split(";"))) {
            assertThat(query.take(earlierRows)).contains("2").doesNotHaveDuplicates();

            append(3);
            assertThat(query.take(1)).containsExactly("3");
            append(4);
            assertThat(query.take(1)).containsExactly("4");
        }
    }

    @Test
    void latestIsFixedAtPlanningAndAnEndIsWaitedFor() throws Exception {
        try (RunningQuery query = follow("scan.starting-version=latest", "scan.ending-version=4")) {
            append(3);
            assertThat(query.take(1)).containsExactly("3");
            append(4);
            append(5);

            assertThat(query.rest()).containsExactly("4");
        }
    }

    @Test
    void timesThatHaveNotComeAreWaitedFor() throws Exception {
        try (RunningQuery query = follow("scan.starting-timestamp=2100-01-04", "scan.ending-timestamp=2100-01-06")) {
            // The clock steps back for version 5, which is still after the start's commit.
            int[] days = {3, 4, 1, 6, 7};
            for (int version = 3; version <= 7; version++) {
                Path draft = folder.resolve("draft");
                TestTable.write(draft, table.addIds("f" + version, version, version + 1));
                Files.setLastModifiedTime(
                        draft, FileTime.from(Instant.parse("2100-01-0" + days[version - 3] + "T00:00:00Z")));
                Files.move(draft, Tables.logFile(root, version, "json"));
            }

            assertThat(query.rest()).containsExactlyInAnyOrder("4", "5", "6");
        }
    }

    @Test
    void aLimitThatTheLogCanMeetEndsTheStream() throws Exception {
        EventTable events = new EventTable(folder.resolve("events"));
        events.table().commit(events.add(0, 5));

        assertThat(Sql.streaming().declare(events.table().root(), "id BIGINT").query("SELECT id FROM t LIMIT 3"))
                .hasSize(3);
    }

    @Test
    void earlierCommitsAreDeliveredBeforeTheFailure() throws Exception {
        table.commit(TestTable.remove("f1"));
        append(4);

        try (RunningQuery query = follow("scan.starting-version=1")) {
            assertThat(query.take(2)).containsExactlyInAnyOrder("1", "2");
            query.assertFailsNext().contains("Version 3 deletes rows", "'scan.on-change'");
        }
    }

    private Sql checkpointed() {
        Sql sql = Sql.streaming()
                .set("execution.checkpointing.interval", "300 ms")
                .set(
                        "execution.checkpointing.dir",
                        folder.resolve("checkpoints").toUri().toString())
                .set("execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
        sql.session()
                .executeSql(
                        "CREATE TABLE sink (id BIGINT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '"
                                + folder.resolve("sink") + "')");
        return sql;
    }

    private List<String> committed() throws IOException {
        List<String> ids = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder.resolve("sink"))) {
            for (Path file : files.filter(file -> !file.getFileName().toString().startsWith("."))
                    .toList()) {
                ids.addAll(Files.readAllLines(file));
            }
        }
        return ids;
    }

    @Test
    void aSinkCommitsTheEarlierCommitsAndTheJobResumesInAnotherMode(MiniCluster cluster) throws Exception {
        table.commit(TestTable.remove("f1"));
        append(4);
        TableResult failing = declare(checkpointed(), "scan.starting-version=1")
                .session()
                .executeSql("INSERT INTO sink SELECT * FROM t");

        assertThatThrownBy(failing::await).hasStackTraceContaining("Version 3 deletes rows");
        assertThat(committed()).containsExactlyInAnyOrder("1", "2");

        String checkpoint = CommonTestUtils.getLatestCompletedCheckpointPath(
                        failing.getJobClient().orElseThrow().getJobID(), cluster)
                .orElseThrow();
        declare(
                        checkpointed().set("execution.state-recovery.path", checkpoint),
                        "scan.starting-version=1",
                        "scan.ending-version=4",
                        "ignoreDeletes=true")
                .session()
                .executeSql("INSERT INTO sink SELECT * FROM t")
                .await();
        assertThat(committed()).containsExactlyInAnyOrder("1", "2", "4");
    }

    /** trinodb/trino#13737 */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void aTableThatIsCreatedAgainEndsTheStream(int newVersions) throws Exception {
        TestTable successor = new TestTable(folder.resolve("successor"))
                .commit(TestTable.PROTOCOL, TestTable.metadata("second-table"));
        for (int version = 1; version <= newVersions; version++) {
            successor.commit(successor.addIds("g" + version, 100, 101));
        }
        try (RunningQuery query = follow()) {
            assertThat(query.take(2)).containsExactlyInAnyOrder("1", "2");

            Files.move(root, folder.resolve("dropped"));
            Files.move(successor.root(), root);

            query.assertFailsNext().contains("dropped", "created again", "without its state");
        }
    }

    @Test
    void aGapEndsTheStream() throws Exception {
        try (RunningQuery query = follow()) {
            assertThat(query.take(2)).hasSize(2);

            TestTable.write(Tables.logFile(root, 6, "json"), table.addIds("f6", 6, 7));

            query.assertFailsNext().contains("commit of version 3", "has a gap", "version 6");
        }
    }

    @Test
    void aFileThatVacuumRemovedEndsTheStream() throws Exception {
        Files.delete(root.resolve("f1"));

        declare(Sql.streaming(), "scan.starting-version=1")
                .assertFails("SELECT * FROM t")
                .contains("f1 of version 1", "VACUUM");
    }

    @Test
    void metricsTellWhereTheStreamIs() throws Exception {
        table.commit(TestTable.remove("f1"));
        long bytes = table.writeIds("slow", 0, 1000);
        try (RunningQuery query = follow(
                "startingVersion=2",
                "skipChangeCommits=true",
                "scan.rate-limit.rows-per-second=2",
                "scan.parallelism=1")) {
            JobID job = query.job().getJobID();
            assertThat(query.take(1)).containsExactly("2");
            CommonTestUtils.waitUntilCondition(
                    () -> Metrics.values(job, "currentVersion").contains(3L));
            assertThat(Metrics.values(job, "numCommitsSkipped")).containsExactly(1L);
            assertThat(Metrics.values(job, "versionLag")).containsExactly(0L);
            assertThat(Metrics.values(job, "pendingFiles")).containsExactly(0L);

            table.commit(TestTable.add("slow", bytes, "'partitionValues':{}"));
            assertThat(query.take(1)).containsExactly("0");
            append(5);
            CommonTestUtils.waitUntilCondition(
                    () -> Metrics.values(job, "pendingFiles").contains(2L));

            assertThat(Metrics.values(job, "currentVersion")).containsExactly(3L);
            assertThat(Metrics.values(job, "latestVersion")).containsExactly(5L);
            assertThat(Metrics.values(job, "versionLag")).containsExactly(2L);
            assertThat(Metrics.values(job, "unassignedSplits")).containsExactly(1L);
            assertThat(Metrics.values(job, "pendingBytes"))
                    .as("the reader's and the enumerator's")
                    .containsExactlyInAnyOrder(bytes, bytes + Files.size(root.resolve("f5")));
            assertThat(Metrics.values(job, "numBytesIn")).containsExactly(Files.size(root.resolve("f2")) + bytes);
            assertThat(Metrics.values(job, "numRecordsIn")).singleElement().matches(rows -> rows >= 2);
            for (String lag : List.of("currentFetchEventTimeLag", "currentEmitEventTimeLag")) {
                assertThat(Metrics.values(job, lag))
                        .as(lag)
                        .singleElement()
                        .matches(millis -> millis >= 0 && millis < 120_000);
            }
        }
    }

    @Test
    void aRateLimitLosesNoRowInEitherRuntime() throws IOException {
        table.commit(table.addIds("more", 3, 200));

        for (Sql sql : List.of(Sql.batch(), Sql.streaming())) {
            assertThat(declare(sql, "mode=batch", "scan.rate-limit.rows-per-second=1000")
                            .query("SELECT * FROM t"))
                    .hasSize(199)
                    .doesNotHaveDuplicates();
        }
    }
}
