package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Takes a changelog's state while every network buffer is full, and restores it at another parallelism. */
@Timeout(60)
@ExtendWith(SharedCluster.class)
@Tag("slow")
class BackPressureTest {
    private static final int ROWS = 120_000;

    @TempDir
    Path folder;

    private TestTable table;

    /** Slows each row down until the test releases it. */
    public static final class Throttle extends ScalarFunction {
        static final AtomicLong PASSED = new AtomicLong();
        static volatile boolean isOpen;

        public Long eval(Long id) {
            if (PASSED.incrementAndGet() % 2 == 0 && !isOpen) {
                LockSupport.parkNanos(100_000);
            }
            return id;
        }
    }

    @BeforeEach
    void createTable() throws IOException {
        table = TestTable.create(folder.resolve("table"));
        table.commit(table.addIds("a", 0, ROWS / 2), table.addIds("b", ROWS / 2, ROWS))
                .commit(TestTable.remove("a"), table.addIds("c", 100, ROWS / 2));
        KeyedTableSink.reset();
        Throttle.PASSED.set(0);
        Throttle.isOpen = false;
    }

    private void build(StreamTableEnvironment tables, long first) {
        tables.createTemporaryFunction("brake", Throttle.class);
        new Sql(tables)
                .declare(
                        folder.resolve("table"),
                        "id BIGINT",
                        "scan.on-change=changelog",
                        "scan.version=" + first,
                        "scan.ending-version=3");
        String query =
                "SELECT k, COUNT(*), SUM(id) FROM (SELECT MOD(brake(id), 2) k, id FROM t) GROUP BY k HAVING COUNT(*) BETWEEN %d AND %1$d";
        KeyedTableSink.attach("sums", tables.toChangelogStream(tables.sqlQuery(query.formatted(ROWS / 2 - 50))), 1);
    }

    /**
     * From version 1, rows are flowing into the changelog's operator. From version 0, the operator is emitting what it
     * held.
     */
    @ParameterizedTest
    @CsvSource({"1, 3", "0, 1"})
    void aChangelogIsRescaledWithRowsOnTheirWay(long first, int parallelism, MiniCluster cluster) throws Exception {

        Jobs jobs = new Jobs(
                cluster,
                folder,
                Map.of(
                        "execution.checkpointing.interval",
                        "1 s",
                        "execution.checkpointing.unaligned.enabled",
                        "true",
                        "restart-strategy.type",
                        "disable"));
        JobClient job = jobs.submit(2, null, tables -> build(tables, first));
        CommonTestUtils.waitUntilCondition(() -> Throttle.PASSED.get() > 2000);
        CommonTestUtils.waitForAllTaskRunning(cluster, job.getJobID(), false);
        cluster.triggerCheckpoint(job.getJobID()).get();
        String checkpoint = jobs.cancel(job);
        job = jobs.submit(parallelism, checkpoint, tables -> build(tables, first));
        Throttle.isOpen = true;
        table.commit(TestTable.PROTOCOL);
        job.getJobExecutionResult().get();

        assertThat(KeyedTableSink.VIOLATIONS).isEmpty();
        assertThat(KeyedTableSink.RESULTS.get("sums").values()).containsExactlyInAnyOrder(sums(0), sums(1));
    }

    /**
     * A stopped job has emitted exactly the rows that its savepoint does not hold, so even a plain sink sees each row
     * once.
     */
    @Test
    void aStopInTheMiddleOfACommitRepeatsNoRow(MiniCluster cluster) throws Exception {
        Jobs jobs = new Jobs(cluster, folder, Map.of());
        Consumer<StreamTableEnvironment> pipeline = tables -> {
            tables.createTemporaryFunction("brake", Throttle.class);
            new Sql(tables)
                    .declare(
                            folder.resolve("table"),
                            "id BIGINT",
                            "scan.on-change=changelog",
                            "scan.starting-version=1",
                            "scan.ending-version=3");
            tables.toChangelogStream(tables.sqlQuery("SELECT brake(id) FROM t")).sinkTo(new DiscardingSink<>());
        };
        JobClient job = jobs.submit(2, null, pipeline);
        CommonTestUtils.waitUntilCondition(() -> Throttle.PASSED.get() > 0);

        CommonTestUtils.waitForAllTaskRunning(cluster, job.getJobID(), false);
        String savepoint = job.stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        job = jobs.submit(3, savepoint, pipeline);
        Throttle.isOpen = true;
        table.commit(TestTable.PROTOCOL);
        job.getJobExecutionResult().get();

        assertThat(Throttle.PASSED.get()).isEqualTo(ROWS + 100);
    }

    private static String sums(long parity) {
        long sum = LongStream.range(100, ROWS).filter(id -> id % 2 == parity).sum();
        return List.of(parity, ROWS / 2 - 50, sum).toString();
    }
}
