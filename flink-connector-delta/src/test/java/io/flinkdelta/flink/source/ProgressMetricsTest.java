package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Await;
import io.flinkdelta.testing.FaultyStore;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The metrics of a stream that is stuck. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class ProgressMetricsTest {
    @TempDir
    Path folder;

    private JobClient job;

    /** Blocks each row while the test holds its lock. */
    public static final class Gate extends ScalarFunction {
        static final Semaphore OPEN = new Semaphore(1);

        public Long eval(Long id) throws InterruptedException {
            OPEN.acquire();
            OPEN.release();
            return id;
        }
    }

    @AfterEach
    void open() {
        Gate.OPEN.drainPermits();
        Gate.OPEN.release();
    }

    /** The rows cross the network before they reach the gate, so the readers can emit them while it is shut. */
    private void start(Object path, String... options) {
        Sql sql = Sql.streaming()
                .set("execution.checkpointing.interval", "100 ms")
                .set("pipeline.operator-chaining.enabled", "false")
                .set("restart-strategy.type", "fixed-delay")
                .set("restart-strategy.fixed-delay.attempts", "1000")
                .set("restart-strategy.fixed-delay.delay", "100 ms")
                .declare(
                        path,
                        "id BIGINT",
                        Stream.concat(Stream.of("scan.poll-interval=20 ms"), Stream.of(options))
                                .toArray(String[]::new))
                .run("CREATE TABLE sink (id BIGINT) WITH ('connector' = 'blackhole')");
        sql.session().createTemporaryFunction("gate", Gate.class);
        job = sql.session()
                .executeSql("INSERT INTO sink SELECT gate(id) FROM t")
                .getJobClient()
                .orElseThrow();
    }

    /** Returns the sum over all tasks, or null while there is no such metric. */
    private Long metric(String name) {
        return Metrics.values(job.getJobID(), name).stream().reduce(Long::sum).orElse(null);
    }

    private void await(String name, LongPredicate holds) throws Exception {
        Await.until(() -> Optional.ofNullable(metric(name)).filter(holds::test).isPresent());
    }

    @Test
    void theAgeGrowsWhileTheSinkIsBlocked() throws Exception {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("a", 0, 5));
        start(folder);
        await("deliveredVersion", version -> version == 1);
        assertThat(metric("oldestUndeliveredAge")).isZero();

        Gate.OPEN.acquire();
        table.commit(table.addIds("b", 5, 6)).commit(table.addIds("c", 6, 7));
        await("currentVersion", version -> version == 3);
        long age = metric("oldestUndeliveredAge");
        await("oldestUndeliveredAge", later -> later > age + 500);
        assertThat(metric("deliveredVersion")).isEqualTo(1);

        Gate.OPEN.release();
        await("deliveredVersion", version -> version == 3);
        assertThat(metric("oldestUndeliveredAge")).isZero();
    }

    @Test
    void aBacklogIsAsOldAsItsCommitsAndNoUnreadVersionIsNamed() throws Exception {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("a", 0, 5)).commit(table.addIds("b", 5, 5000));
        Files.setLastModifiedTime(
                Tables.logFile(folder, 2, "json"), FileTime.from(Instant.now().minus(Duration.ofHours(2))));
        Gate.OPEN.acquire();
        start(folder, "scan.starting-version=2", "scan.rate-limit.rows-per-second=10");

        await("oldestUndeliveredAge", age -> age >= Duration.ofHours(2).toMillis());
        assertThat(metric("currentVersion")).isEqualTo(-1);
        assertThat(metric("deliveredVersion")).isEqualTo(-1);
        assertThat(metric("versionLag")).isEqualTo(1);
    }

    @Test
    void theTimeSinceTheLastPollGrowsThroughRestartsWhileTheStoreIsDown() throws Exception {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("a", 0, 5));
        try (FaultyStore store = new FaultyStore(folder)) {
            start(store.uri(), "storage.max-retries=0");
            await("deliveredVersion", version -> version == 1);

            store.follow((number, operation) -> FaultyStore.Fault.FAIL);
            await("timeSinceLastPoll", millis -> millis > 2000);
            assertThat(metric("deliveredVersion")).isEqualTo(1);

            store.follow((number, operation) -> FaultyStore.Fault.NONE);
            await("timeSinceLastPoll", millis -> millis < 1000);
        }
    }

    /** The table has more files than planning looks ahead. */
    @Test
    void aSnapshotCountsDownItsBytes() throws Exception {
        TestTable table = TestTable.create(folder);
        int files = 3000;
        long size = table.writeIds("first", 0, 1);
        List<String> adds = new ArrayList<>();
        for (int file = 0; file < files; file++) {
            Files.createLink(folder.resolve("f" + file), folder.resolve("first"));
            adds.add(TestTable.add("f" + file, size, "'partitionValues':{}"));
        }
        table.commit(adds.toArray(String[]::new));
        start(folder, "scan.rate-limit.rows-per-second=2", "scan.split.target-size=1 kb");

        await("snapshotBytesLeft", bytes -> bytes > 0);
        long left = metric("snapshotBytesLeft");
        assertThat(left % size).isZero();
        assertThat(left / size).isBetween(files - 200L, (long) files);
        assertThat(metric("currentVersion")).isEqualTo(-1);
        await("snapshotBytesLeft", bytes -> bytes < left);
    }

    @Test
    void aChangelogShowsWhatItHolds() throws Exception {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("a", 0, 300));
        start(folder, "scan.on-change=changelog", "scan.starting-version=1", "scan.rate-limit.rows-per-second=400");

        await("numRowsHeld", rows -> rows > 0);
        await("deliveredVersion", version -> version == 1);
        await("numRowsHeld", rows -> rows == 0);
        assertThat(metric("snapshotBytesLeft")).isZero();
    }
}
