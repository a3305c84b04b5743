package io.flinkdelta.system.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.testing.Await;
import io.flinkdelta.testing.FaultyStore;
import io.flinkdelta.testing.FaultyStore.Fault;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.RunningQuery;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What faults of the storage and of stored state do to a job on a cluster. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
@Tag("slow")
class JobFaultsTest {
    @TempDir
    Path folder;

    private TestTable table;

    @BeforeEach
    void createTable() throws IOException {
        table = TestTable.create(folder.resolve("table"));
        table.commit(table.addIds("a.parquet", 0, 2));
    }

    private static Set<Thread> sourceThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("(Source Data Fetcher|SourceCoordinator|delta-).*"))
                .collect(Collectors.toSet());
    }

    /** Without an interrupt, the stalled threads would wait for five minutes. */
    @ParameterizedTest
    @ValueSource(strings = {"read b.parquet", "read c.parquet", "read 00000000000000000002.json"})
    void cancellingFreesThreadsAndStreams(String stalled) throws Exception {
        try (FaultyStore store = new FaultyStore(table.root())) {
            store.follow((number, operation) -> operation.equals(stalled) ? Fault.STALL : Fault.NONE);
            RunningQuery query = Sql.streaming()
                    .set("parallelism.default", "1")
                    .declare(store.uri(), "id BIGINT", "scan.poll-interval=10 ms")
                    .start("SELECT * FROM t");
            query.take(2);
            table.commit(table.addIds("b.parquet", 2, 4), table.addIds("c.parquet", 4, 6));
            Await.until(() -> store.stalledThreads() > 0);
            assertThat(store.openStreams()).isPositive();
            assertThat(sourceThreads()).isNotEmpty();

            query.job().cancel().get();

            Await.until(() -> query.job().getJobStatus().get() == JobStatus.CANCELED);
            Await.until(() -> store.stalledThreads() == 0
                    && store.openStreams() == 0
                    && sourceThreads().isEmpty());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"read b.parquet", "read 00000000000000000002.json"})
    void anOutageRestartsTheJobAndLosesNoRow(String failing) throws Exception {
        try (FaultyStore store = new FaultyStore(table.root())) {
            AtomicInteger failures = new AtomicInteger();
            store.follow((number, operation) ->
                    operation.equals(failing) && failures.incrementAndGet() <= 5 ? Fault.FAIL : Fault.NONE);
            Sql sql = Sql.streaming()
                    .set("execution.checkpointing.interval", "100 ms")
                    .set("restart-strategy.type", "fixed-delay")
                    .set("restart-strategy.fixed-delay.delay", "10 ms");
            Sql.LOST_CHECKPOINTS_EXPIRE.forEach(sql::set);
            RunningQuery query = sql.declare(
                            store.uri(), "id BIGINT", "scan.poll-interval=10 ms", "scan.ending-version=2")
                    .start("SELECT * FROM t");
            assertThat(query.take(2)).containsExactly("0", "1");

            table.commit(table.addIds("b.parquet", 2, 4));

            assertThat(query.rest()).containsExactly("2", "3");
            assertThat(failures).hasValueGreaterThan(5);
        }
    }

    @Test
    void damagedStateEndsTheRestoredJob() throws Exception {
        Sql first = Sql.streaming()
                .declare(table.root(), "id BIGINT")
                .run("CREATE TABLE nowhere (id BIGINT) WITH ('connector' = 'blackhole')");
        JobClient job = first.session()
                .executeSql("INSERT INTO nowhere SELECT * FROM t")
                .getJobClient()
                .orElseThrow();
        Await.until(() -> Metrics.values(job.getJobID(), "currentVersion").contains(1L));
        String savepoint = null;
        while (savepoint == null) {
            savepoint = job.stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
                    .exceptionally(declined -> null)
                    .get();
        }
        // Only the enumerator's state has the table id a second time, after the binding and a version.
        Path metadata = Path.of(URI.create(savepoint)).resolve("_metadata");
        String bytes = Files.readString(metadata, ISO_8859_1);
        String damaged = bytes.replace(
                "\0\1\0\0\0\13first-table\0\0\0\0\0\0\0\1\1F", "\0\1\0\0\0\13first-table\0\0\0\0\0\0\0\1\1?");
        assertThat(damaged).isNotEqualTo(bytes);
        Files.writeString(metadata, damaged, ISO_8859_1);

        Throwable failure = catchThrowable(() -> first.set(
                        "execution.state-recovery.path", metadata.getParent().toString())
                .session()
                .executeSql("INSERT INTO nowhere SELECT * FROM t")
                .await());

        assertThat(failure).rootCause().hasMessageContainingAll(table.root().toString(), "enumerator state is damaged");
    }
}
