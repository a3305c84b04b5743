package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.functions.ScalarFunction;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Interrupts a scan halfway, and checks what reaches Flink's exactly-once file sink. The table has large files that are
 * cut, small ones that are bundled, and more than the enumerator plans ahead. It counts as remote, so readers hold two
 * splits.
 */
@Timeout(180)
@ExtendWith(SharedCluster.class)
class FailoverTest {
    private static final int SMALL_FILES = 3000;
    private static final int ROWS = 200_000;

    @TempDir
    Path folder;

    private TestTable table;

    /** The cluster keeps its dead TaskManagers, so this is also the index of the live one. */
    private static int kills;

    /** Passes rows on, and slows down after some count. It never blocks, so that checkpoints still get through. */
    public static final class Gate extends ScalarFunction {
        static final AtomicLong PASSED = new AtomicLong();
        static volatile CountDownLatch reached;
        static volatile CountDownLatch opened;

        public Long eval(Long id) throws InterruptedException {
            if (PASSED.incrementAndGet() > ROWS / 3) {
                reached.countDown();
                boolean unused = opened.await(20, TimeUnit.MILLISECONDS);
            }
            return id;
        }
    }

    @BeforeEach
    void createTable() throws IOException {
        Gate.PASSED.set(0);
        Gate.reached = new CountDownLatch(1);
        Gate.opened = new CountDownLatch(1);
        table = TestTable.create(folder.resolve("table"), "base:long");
        // One file's bytes serve for many: each copy's partition value makes its ids distinct.
        long smallSize = table.writeIds("small", 0, 20);
        long largeSize = table.writeIds("large", 0, (ROWS - 20 * SMALL_FILES) / 2);
        List<String> adds = new ArrayList<>();
        for (long base = 0; base < ROWS; ) {
            boolean isLarge = adds.size() == 100 || adds.size() == 2000;
            Files.copy(
                    table.root().resolve(isLarge ? "large" : "small"),
                    table.root().resolve("f" + base));
            adds.add(TestTable.add(
                    "f" + base, isLarge ? largeSize : smallSize, "'partitionValues':{'base':'" + base + "'}"));
            base += isLarge ? (ROWS - 20 * SMALL_FILES) / 2 : 20;
        }
        table.commit(adds.toArray(String[]::new));
    }

    private TableResult submit(Sql sql, String splitSize) {
        return submit(sql, splitSize, "TRUE");
    }

    private TableResult submit(Sql sql, String splitSize, String filter) {
        Sql.LOST_CHECKPOINTS_EXPIRE.forEach(sql::set);
        sql.set("restart-strategy.type", "fixed-delay")
                .set("restart-strategy.fixed-delay.attempts", "5")
                .set("restart-strategy.fixed-delay.delay", "100 ms")
                .declare(
                        RecordingFileSystem.watch(table.root()),
                        "id BIGINT, base BIGINT",
                        "scan.mode=bounded",
                        "scan.split.target-size=" + splitSize);
        sql.session().createTemporaryFunction("gate", Gate.class);
        sql.session()
                .executeSql("CREATE TABLE sink (id BIGINT) WITH ('connector' = 'filesystem', 'format' = 'csv',"
                        + " 'path' = '" + folder.resolve("sink") + "')");
        return sql.session().executeSql("INSERT INTO sink SELECT gate(base + id) FROM t WHERE " + filter);
    }

    private static Sql checkpointed() {
        return Sql.streaming().set("execution.checkpointing.interval", "1 h");
    }

    private List<Long> committed() throws IOException {
        List<Long> ids = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder.resolve("sink"))) {
            for (Path file : files.filter(file -> !file.getFileName().toString().startsWith("."))
                    .toList()) {
                Files.readAllLines(file).forEach(line -> ids.add(Long.valueOf(line)));
            }
        }
        Collections.sort(ids);
        return ids;
    }

    private void assertEveryRowOnce() throws IOException {
        List<Long> ids = committed();
        assertThat(ids.size()).isEqualTo(ROWS);
        assertThat(ids.equals(Scans.range(0, ROWS))).as("each id once").isTrue();
    }

    /** One reader may get there before another has started, and Flink would decline a checkpoint. */
    private static void awaitGate(MiniCluster cluster, JobClient job) throws Exception {
        Gate.reached.await();
        CommonTestUtils.waitForAllTaskRunning(cluster, job.getJobID(), true);
    }

    private void killTaskManager(MiniCluster cluster) throws Exception {
        // A later commit must not show in the restarted scan.
        table.commit(
                TestTable.remove("f0"),
                TestTable.add("small", Files.size(table.root().resolve("small")), "'partitionValues':{'base':'-99'}"));

        cluster.terminateTaskManager(kills++).get();
        Gate.opened.countDown();
        cluster.startTaskManager();
    }

    /** apache/iceberg#10208 */
    @ParameterizedTest
    @ValueSource(strings = {"128 mb", "100 kb"})
    void aStreamingJobResumesFromItsCheckpoint(String splitSize, MiniCluster cluster) throws Exception {
        TableResult job = submit(checkpointed(), splitSize);
        JobClient client = job.getJobClient().orElseThrow();
        awaitGate(cluster, client);
        cluster.triggerCheckpoint(client.getJobID()).get();

        table.commit(
                TestTable.add("small", Files.size(table.root().resolve("small")), "'partitionValues':{'base':'-99'}"));
        killTaskManager(cluster);
        job.await();

        assertEveryRowOnce();
        assertThat(Gate.PASSED.get())
                .as("rows read, so not from the start again")
                .isLessThan(ROWS + ROWS / 6);
    }

    @Test
    void aScanThatSkipsResumesAtItsRow(MiniCluster cluster) throws Exception {
        String filter = "MOD(base, 100) <> 20 AND MOD(id, 7) <> 3 AND id NOT BETWEEN 1500 AND 9100";
        List<Long> expected = Sql.batch()
                .declare(table.root(), "id BIGINT, base BIGINT", "scan.skipping.enabled=false")
                .query("SELECT base + id FROM t WHERE " + filter)
                .stream()
                .map(Long::valueOf)
                .sorted()
                .toList();
        TableResult job = submit(checkpointed(), "128 mb", filter);
        JobClient client = job.getJobClient().orElseThrow();
        awaitGate(cluster, client);
        cluster.triggerCheckpoint(client.getJobID()).get();

        killTaskManager(cluster);
        job.await();

        assertThat(committed().equals(expected)).as("each passing id once").isTrue();
    }

    @Test
    void aBatchJobReadsItsLostSplitsAgain(MiniCluster cluster) throws Exception {
        TableResult job = submit(Sql.batch(), "128 mb");
        Gate.reached.await();

        killTaskManager(cluster);
        job.await();

        assertEveryRowOnce();
        assertThat(Gate.PASSED.get()).isGreaterThan(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "4"})
    void aSavepointResumesItsVersionAtAnotherParallelism(String parallelism, MiniCluster cluster) throws Exception {
        JobClient first = submit(checkpointed().set("parallelism.default", "3"), "128 mb")
                .getJobClient()
                .orElseThrow();
        awaitGate(cluster, first);
        String savepoint = first.stopWithSavepoint(
                        false, folder.resolve("savepoints").toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        assertThat(committed().size()).isBetween(ROWS / 3, ROWS - 1);
        table.commit(TestTable.remove("f" + (ROWS - 20)));
        Gate.opened.countDown();

        submit(
                        checkpointed()
                                .set("parallelism.default", parallelism)
                                .set("execution.state-recovery.path", savepoint),
                        "128 mb")
                .await();

        assertEveryRowOnce();
    }

    @ParameterizedTest
    @ValueSource(strings = {"f0", "_delta_log/00000000000000000001.json"})
    void aFaultOfTheTableEndsAJobThatWouldRestartForEver(String damaged) throws IOException {
        Sql sql = checkpointed().declare(table.root(), "id BIGINT", "scan.version=1");
        sql.session().executeSql("CREATE TABLE nowhere (id BIGINT) WITH ('connector' = 'blackhole')");

        Files.writeString(table.root().resolve(damaged), "{\"add\":{}}");

        Throwable failure = Assertions.catchThrowable(() ->
                sql.session().executeSql("INSERT INTO nowhere SELECT id FROM t").await());

        assertThat(failure).hasStackTraceContaining("is unreadable");
    }
}
