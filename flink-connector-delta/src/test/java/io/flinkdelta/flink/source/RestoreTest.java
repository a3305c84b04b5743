package io.flinkdelta.flink.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.Replay;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.InputGroup;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stops a stream with a savepoint, changes the table or the query, and restores it. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class RestoreTest {
    private static final String COLUMNS = "id BIGINT, p STRING, n BIGINT";

    @TempDir
    Path folder;

    private Sql sql;

    @BeforeEach
    void openSession() {
        sql = Sql.streaming();
    }

    /** Stops with a savepoint once the query has caught up with a version. The next job is restored from it. */
    private void saveAt(long version) throws Exception {
        save("TRUE", job -> Metrics.values(job, "currentVersion").contains(version));
    }

    private void save(String filter, Predicate<JobID> isTime) throws Exception {
        sql.session().executeSql("CREATE TABLE nowhere WITH ('connector' = 'blackhole') LIKE t (EXCLUDING ALL)");
        JobClient job = sql.session()
                .executeSql("INSERT INTO nowhere SELECT * FROM t WHERE " + filter)
                .getJobClient()
                .orElseThrow();
        CommonTestUtils.waitUntilCondition(() -> isTime.test(job.getJobID()));
        String savepoint = null;
        while (savepoint == null) {
            // A task may still be starting.
            savepoint = job.stopWithSavepoint(
                            false, folder.resolve("savepoints").toUri().toString(), SavepointFormatType.CANONICAL)
                    .exceptionally(declined -> null)
                    .get();
        }
        sql = Sql.streaming().set("execution.state-recovery.path", savepoint);
    }

    /** Runs the restored job to its end, and returns its rows. */
    private List<String> resume() throws Exception {
        return resumeWhere("TRUE");
    }

    private List<String> resumeWhere(String filter) throws Exception {
        Seen.ROWS.clear();
        sql.session().dropTemporaryFunction("seen");
        sql.session().createTemporaryFunction("seen", Seen.class);
        sql.session().executeSql("CREATE TABLE IF NOT EXISTS nowhere (x BOOLEAN) WITH ('connector' = 'blackhole')");
        String columns =
                String.join(", ", sql.session().from("t").getResolvedSchema().getColumnNames());
        sql.session()
                .executeSql("INSERT INTO nowhere SELECT seen(" + columns + ") FROM t WHERE " + filter)
                .await();
        return List.copyOf(Seen.ROWS);
    }

    /** Notes its arguments. */
    public static final class Seen extends ScalarFunction {
        static final Queue<String> ROWS = new ConcurrentLinkedQueue<>();

        public Boolean eval(@DataTypeHint(inputGroup = InputGroup.ANY) Object... values) {
            return ROWS.add(Stream.of(values).map(String::valueOf).collect(joining(", ")));
        }
    }

    private static void cleanLogBefore(Path table, long version) throws IOException {
        for (long old = 0; old < version; old++) {
            for (String suffix : List.of("json", "crc", "checkpoint.parquet")) {
                Files.deleteIfExists(Tables.logFile(table, old, suffix));
            }
        }
    }

    /** The table has checkpoints at versions 12 and 24. */
    @ParameterizedTest
    @CsvSource({
        "scan.starting-version=1, 12",
        "scan.version=1, 13",
        "scan.timestamp=2001-01-02, 12",
        "scan.starting-timestamp=2001-01-01, 20"
    })
    void aStartThatCleanupHasRemovedDoesNotMatter(String start, long oldestLeft) throws Exception {
        Replay replay = new Replay("spark-history", folder, 19);
        for (int version = 0; version <= 19; version++) {
            Files.setLastModifiedTime(
                    Tables.logFile(replay.root(), version, "json"),
                    FileTime.from(Instant.parse("2001-01-01T00:00:00Z").plus(Duration.ofDays(version))));
        }
        String[] options = {start, "scan.ending-version=29", "ignoreChanges=true"};
        sql.declare(replay.root(), COLUMNS, options);
        saveAt(19);
        replay.publishUpTo(29);
        List<String> expected = Sql.batch()
                .declare(replay.root(), COLUMNS, "startingVersion=20", "ignoreChanges=true")
                .query("SELECT * FROM t");
        cleanLogBefore(replay.root(), oldestLeft);

        sql.declare(replay.root(), COLUMNS, options);
        assertThat(resume().stream().sorted())
                .isEqualTo(expected.stream().sorted().toList());
        Sql.streaming()
                .declare(replay.root(), COLUMNS, options)
                .assertFails("SELECT * FROM t")
                .containsAnyOf("log cleanup", "outside the table's history");
    }

    /**
     * The table has each id twice, and the commit removes one copy of half of them. The stop comes among the
     * retractions.
     */
    @Test
    void aRewriteResumesWithTheRowsThatItHadChosen() throws Exception {
        Path root = folder.resolve("table");
        TestTable table = TestTable.create(root);
        table.commit(table.addIds("a", 0, 2000), table.addIds("b", 0, 2000))
                .commit(
                        TestTable.remove("a"),
                        TestTable.remove("b"),
                        table.addIds("c", 0, 2000),
                        table.addIds("d", 1000, 2500));
        String[] options = {
            "scan.on-change=changelog", "startingVersion=2", "endingVersion=2", "scan.rate-limit.rows-per-second=100"
        };
        sql.declare(root, "id BIGINT", options);
        save("TRUE", job -> Metrics.values(job, "numRecordsIn").stream().anyMatch(rows -> rows > 10));

        sql.set("parallelism.default", "3").declare(root, "id BIGINT", Arrays.copyOf(options, 3));

        assertThat(resume().stream().map(Long::valueOf).sorted())
                .isEqualTo(Stream.concat(Scans.range(0, 1000).stream(), Scans.range(2000, 2500).stream())
                        .toList());
    }

    /** apache/paimon#2761 */
    @Test
    void aPositionThatCleanupHasRemovedIsAnError() throws Exception {
        Replay replay = new Replay("spark-history", folder, 2);
        sql.declare(replay.root(), COLUMNS);
        saveAt(2);
        replay.publishUpTo(14);
        cleanLogBefore(replay.root(), 12);

        sql.declare(replay.root(), COLUMNS);
        assertThatThrownBy(this::resume)
                .rootCause()
                .hasMessageContainingAll("version 3", "removed by log cleanup", "version 12", "scan.starting-version");
    }

    /** trinodb/trino#13737 */
    @ParameterizedTest
    @ValueSource(ints = {1, 5})
    void aTableThatWasCreatedAgainIsAnError(int newest) throws Exception {
        Path root = folder.resolve("table");
        TestTable table = TestTable.create(root);
        table.commit(table.addIds("a", 0, 1)).commit(table.addIds("b", 1, 2));
        sql.declare(root, "id BIGINT");
        saveAt(2);
        FileUtils.deleteDirectory(root.toFile());
        table = new TestTable(root).commit(TestTable.PROTOCOL, TestTable.metadata("second-table"));
        for (int version = 1; version <= newest; version++) {
            table.commit(table.addIds("c" + version, 7, 8));
        }

        sql.declare(root, "id BIGINT");
        assertThatThrownBy(this::resume).rootCause().hasMessageContainingAll("has seen version 2", "created again");
        assertThat(Seen.ROWS).isEmpty();
    }

    /** Version 2 is a REPLACE TABLE, which gives the table another id. */
    @Test
    void aStreamGoesOnThroughAReplacementAndMayReadMoreColumns() throws Exception {
        Replay replay = new Replay("spark-repartitioned", folder, 1);
        sql.declare(replay.root(), "id BIGINT", "ignoreChanges=true");
        saveAt(1);
        replay.publishUpTo(2);

        sql.declare(replay.root(), "id BIGINT, n BIGINT", "ignoreChanges=true", "endingVersion=2");
        assertThat(resume()).containsExactlyInAnyOrder("4, 28", "5, 35", "6, 42", "7, 49");
    }

    /** The commits before the stop, and the one after it, all go through the changelog's state. */
    @Test
    void aChangelogsStateOutlastsTheRenameOfANestedField() throws Exception {
        Replay replay = new Replay("spark-column-mapping-name", folder, 1);
        sql.declare(replay.root(), "id BIGINT, r ROW<x INT>", "scan.on-change=changelog", "startingVersion=0");
        saveAt(1);
        replay.publishUpTo(11);
        String renamed = "id BIGINT, r ROW<`x,1` INT>";

        sql.declare(replay.root(), renamed, "scan.on-change=changelog", "endingVersion=11");
        assertThat(resume())
                .isNotEmpty()
                .hasSameSizeAs(Sql.batch()
                        .declare(replay.root(), renamed, "startingVersion=2")
                        .query("SELECT * FROM t"));
    }

    @Test
    void aChangelogSurvivesARenameButNotAReplacedColumn() throws Exception {
        Replay replay = new Replay("spark-column-mapping-name", folder, 1);
        sql.declare(replay.root(), "id BIGINT, a INT, gone STRING", "scan.on-change=changelog");
        saveAt(1);
        replay.publishUpTo(11);

        sql.declare(replay.root(), "id BIGINT, b INT, gone STRING", "scan.on-change=changelog", "endingVersion=8");
        assertThat(resume()).isEmpty();

        sql.declare(replay.root(), "id BIGINT, a INT, gone STRING", "scan.on-change=changelog", "endingVersion=11");
        assertThatThrownBy(this::resume).rootCause().hasMessageContaining("has been replaced");
    }

    /** The ids 0 to 2 are in the partitions of the same numbers. */
    private TestTable partitioned() throws IOException {
        TestTable table = TestTable.create(folder.resolve("table"), "g:integer");
        List<String> adds = new ArrayList<>();
        for (int g = 0; g < 3; g++) {
            adds.add(TestTable.add("f" + g, table.writeIds("f" + g, g, g + 1), "'partitionValues':{'g':'" + g + "'}"));
        }
        return table.commit(adds.toArray(String[]::new));
    }

    @Test
    void aChangelogWithAnotherFilterIsRefusedWithTheOptionsThatCarryOn() throws Exception {
        TestTable table = partitioned();
        sql.declare(table.root(), "id BIGINT, g INT", "scan.on-change=changelog");
        save("g < 2", job -> Metrics.values(job, "currentVersion").contains(1L));
        table.commit(TestTable.remove("f1"), TestTable.remove("f2"));

        sql.declare(table.root(), "id BIGINT, g INT", "scan.on-change=changelog", "scan.ending-version=2");
        for (String other : List.of("g < 3", "g < 1", "g <= 2", "TRUE")) {
            assertThatThrownBy(() -> resumeWhere(other))
                    .rootCause()
                    .hasMessageContainingAll(
                            "lessThan(g, 2)",
                            "'scan.ending-version' = '1'",
                            "'scan.starting-version' = '2'",
                            "'scan.version' = '1'");
        }
        assertThat(resumeWhere("g < 2")).containsExactly("1, 1");

        sql.declare(table.root(), "id BIGINT, g INT", "scan.on-change=changelog", "scan.ending-version=1");
        assertThat(resumeWhere("g < 2")).as("the rest of the stored job").isEmpty();
        assertThat(Sql.streaming()
                        .declare(
                                table.root(),
                                "id BIGINT, g INT",
                                "scan.on-change=changelog",
                                "scan.version=1",
                                "scan.ending-version=2")
                        .query("SELECT * FROM t WHERE g < 3"))
                .containsExactlyInAnyOrder("0, 0", "1, 1", "2, 2", "-D[1, 1]", "-D[2, 2]");
    }

    /** All the files are planned at the stop, and only a reader knows that one is unfinished. */
    @Test
    void aSnapshotCannotChangeItsFilterHalfWay() throws Exception {
        TestTable table = TestTable.create(folder.resolve("table"));
        table.commit(table.addIds("f", 0, 1000));
        sql.declare(table.root(), "id BIGINT", "scan.rate-limit.rows-per-second=10");
        save("id > 5", job -> Metrics.values(job, "numRecordsIn").stream().anyMatch(rows -> rows > 0));

        sql.declare(table.root(), "id BIGINT", "scan.ending-version=1");
        assertThatThrownBy(() -> resumeWhere("id > 2"))
                .rootCause()
                .hasMessageContainingAll("in the middle of a snapshot", "'scan.version' = '1'");
        assertThat(resumeWhere("id > 5")).doesNotContain("6").contains("999");
    }

    @Test
    void appendsThatHaveCaughtUpMayChangeTheirFilter() throws Exception {
        TestTable table = partitioned();
        sql.declare(table.root(), "id BIGINT, g INT");
        save("g < 2", job -> Metrics.values(job, "currentVersion").contains(1L));
        table.commit(TestTable.add("later", table.writeIds("later", 7, 8), "'partitionValues':{'g':'2'}"));

        sql.declare(table.root(), "id BIGINT, g INT", "scan.ending-version=2");
        assertThat(resumeWhere("g < 3")).containsExactly("7, 2");
    }

    @Test
    void aChangelogCannotChangeTheWritersZone() throws Exception {
        TestTable table = TestTable.create(folder.resolve("table"), "ts:timestamp");
        table.commit(TestTable.add("f", table.writeIds("f", 0, 1), "'partitionValues':{'ts':'2024-03-01 20:00:00'}"));
        sql.declare(table.root(), "id BIGINT, ts TIMESTAMP_LTZ(6)", "scan.on-change=changelog");
        saveAt(1);

        sql.declare(
                table.root(),
                "id BIGINT, ts TIMESTAMP_LTZ(6)",
                "scan.on-change=changelog",
                "partition.time-zone=Asia/Tokyo",
                "scan.ending-version=1");
        assertThatThrownBy(this::resume).rootCause().hasMessageContaining("'partition.time-zone' is now Asia/Tokyo");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "scan.mode=bounded, this job reads one snapshot",
                "readChangeFeed=true, 'scan.on-change' was 'fail'"
            })
    void aJobThatWouldGiveOtherRowsIsRefused(String option, String message) throws Exception {
        TestTable table = TestTable.create(folder.resolve("table"));
        table.commit(table.addIds("a", 0, 1));
        sql.declare(table.root(), "id BIGINT", "startingVersion=1");
        saveAt(1);

        sql.declare(table.root(), "id BIGINT", option);
        assertThatThrownBy(this::resume).rootCause().hasMessageContaining(message);
    }
}
