package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.Replay;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.highavailability.nonha.embedded.HaLeadershipControl;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.test.junit5.InjectMiniCluster;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Replays a real writer's history under a running job, which meanwhile loses tasks and its JobManager, and is rescaled.
 * A seed fixes what happens at which version, but not which rows are in flight then. {@code -Phistories} runs more.
 */
@Timeout(300)
@Tag("slow")
class ReplayTest {
    @RegisterExtension
    static final MiniClusterExtension CLUSTER =
            new MiniClusterExtension(SharedCluster.settings(Map.of("web.refresh-interval", "1 ms"))
                    .withHaLeadershipControl()
                    .build());

    private static final String COLUMNS = "id BIGINT, p STRING, n BIGINT";
    private static final String APPENDS = "SELECT v, id, n FROM t";

    @TempDir
    Path folder;

    private MiniCluster cluster;
    private Random random;
    private Replay replay;
    private long first;
    private long last;
    private Jobs jobs;
    private boolean hasWatermark;
    private JobClient job;

    private enum Disruption {
        TASK_FAILURE,
        JOB_MANAGER_FAILURE,
        RESCALE
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("replays", 4));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void sinksEndEqualToTheLastSnapshot(long seed, @InjectMiniCluster MiniCluster miniCluster) throws Exception {
        cluster = miniCluster;
        random = new Random(new SplittableRandom(seed).nextLong());
        String name = seed % 2 == 0 ? "spark-history" : "delta-rs-history";
        jobs = new Jobs(
                cluster,
                folder,
                Map.of(
                        "execution.checkpointing.interval",
                        "200 ms",
                        "execution.checkpointing.unaligned.enabled",
                        String.valueOf(seed / 2 % 2 == 0),
                        "state.backend.type",
                        seed % 3 == 0 ? "rocksdb" : "hashmap",
                        "restart-strategy.type",
                        "fixed-delay",
                        "restart-strategy.fixed-delay.attempts",
                        "5",
                        "restart-strategy.fixed-delay.delay",
                        "20 ms"));
        hasWatermark = random.nextBoolean();
        first = random.nextInt(4);
        last = new DeltaLog(Tables.open(Tables.named(name))).newestVersion();
        replay = new Replay(name, folder, first);
        KeyedTableSink.reset();

        submit(4, null);
        for (Map.Entry<Long, Disruption> disruption : chooseDisruptions().entrySet()) {
            publishUpTo(disruption.getKey());
            inject(disruption.getValue());
        }
        publishUpTo(last);
        job.getJobExecutionResult().get();

        assertNoOtherFailure();
        List<List<Object>> rows = KernelOracle.rows(Tables.named(name), last);
        assertThat(KeyedTableSink.VIOLATIONS).isEmpty();
        assertSinkHolds("keyed", rows);
        assertSinkHolds("grouped", grouped(rows));
        assertSinkHolds("appends", declareAppends(Sql.batch()).values(APPENDS));
    }

    /** Chooses each kind once, and two more at random. */
    private Map<Long, Disruption> chooseDisruptions() {
        List<Disruption> kinds = new ArrayList<>(List.of(Disruption.values()));
        random.ints(2, 0, kinds.size()).forEach(kind -> kinds.add(Disruption.values()[kind]));
        Map<Long, Disruption> byVersion = new TreeMap<>();
        while (byVersion.size() < kinds.size()) {
            byVersion.putIfAbsent(random.nextLong(first + 1, last), kinds.get(byVersion.size()));
        }
        return byVersion;
    }

    private void publishUpTo(long version) throws IOException {
        while (replay.newest() < version) {
            replay.publishUpTo(replay.newest() + 1);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(40)));
        }
    }

    private void inject(Disruption disruption) throws Exception {
        assertNoOtherFailure();
        switch (disruption) {
            case TASK_FAILURE -> KeyedTableSink.FAILS_ONCE.set(true);
            case JOB_MANAGER_FAILURE -> {
                retry(() -> cluster.triggerCheckpoint(job.getJobID()).get());
                HaLeadershipControl leadership =
                        cluster.getHaLeadershipControl().orElseThrow();
                leadership.revokeJobMasterLeadership(job.getJobID()).get();
                leadership.grantJobMasterLeadership(job.getJobID()).get();
            }
            case RESCALE ->
                submit(1 + random.nextInt(3), random.nextBoolean() ? stopWithSavepoint() : cancelAtCheckpoint());
        }
    }

    /** Checks the job's history of failures, because a restart would hide an unexpected one. */
    private void assertNoOtherFailure() throws Exception {
        // A job that is regaining its leadership cannot answer, and has no failures yet.
        retry(() -> cluster.getJobStatus(job.getJobID()).get().name());
        URL url = cluster.getRestAddress()
                .get()
                .resolve("/jobs/" + job.getJobID() + "/exceptions")
                .toURL();
        try (InputStream history = url.openStream()) {
            assertThat(new ObjectMapper().readTree(history).findValuesAsText("stacktrace"))
                    .allMatch(trace -> trace.contains(KeyedTableSink.FAILURE));
        }
    }

    private String stopWithSavepoint() throws Exception {
        // A task that fails while the job stops would end it for good.
        KeyedTableSink.FAILS_ONCE.set(false);
        String target = folder.resolve("savepoints").toUri().toString();
        return retry(() -> job.stopWithSavepoint(false, target, SavepointFormatType.CANONICAL)
                .get());
    }

    /** An unaligned checkpoint holds the rows in flight, which a rescale redistributes. */
    private String cancelAtCheckpoint() throws Exception {
        retry(() -> cluster.triggerCheckpoint(job.getJobID()).get());
        return jobs.cancel(job);
    }

    /** Flink declines a checkpoint while a task restarts. */
    private String retry(Callable<String> checkpoint) throws Exception {
        while (true) {
            try {
                return checkpoint.call();
            } catch (ExecutionException declined) {
                if (job.getJobStatus().get().isGloballyTerminalState()) {
                    job.getJobExecutionResult().get();
                    throw declined;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
        }
    }

    private void submit(int parallelism, String state) throws Exception {
        job = jobs.submit(parallelism, state, this::build);
    }

    private void build(StreamTableEnvironment tables) {
        Sql sql = new Sql(tables);
        String time = hasWatermark
                ? ", ts TIMESTAMP_LTZ(3) METADATA FROM 'commit-timestamp' VIRTUAL, WATERMARK FOR ts AS ts"
                : "";
        sql.declare(replay.root(), COLUMNS + time + ", PRIMARY KEY (id) NOT ENFORCED", options("changelog"));
        KeyedTableSink.attach("keyed", tables.toChangelogStream(tables.sqlQuery("SELECT id, p, n FROM t")), 1);
        sql.declare(replay.root(), COLUMNS, options("changelog"));
        KeyedTableSink.attach(
                "grouped", tables.toChangelogStream(tables.sqlQuery("SELECT p, n, COUNT(*) FROM t GROUP BY p, n")), 2);
        declareAppends(sql);
        KeyedTableSink.attach("appends", tables.toChangelogStream(tables.sqlQuery(APPENDS)), 2);
    }

    private Sql declareAppends(Sql sql) {
        return sql.declare(
                replay.root(), COLUMNS + ", v BIGINT METADATA FROM 'commit-version' VIRTUAL", options("re-emit"));
    }

    private String[] options(String onChange) {
        return new String[] {
            "scan.version=" + first,
            "scan.ending-version=" + last,
            "scan.on-change=" + onChange,
            "scan.poll-interval=10 ms"
        };
    }

    private static List<List<Object>> grouped(List<List<Object>> rows) {
        return rows.stream()
                .collect(Collectors.groupingBy(row -> row.subList(1, 3), Collectors.counting()))
                .entrySet()
                .stream()
                .map(group -> List.of(group.getKey().get(0), group.getKey().get(1), group.getValue()))
                .toList();
    }

    private static void assertSinkHolds(String sink, List<List<Object>> expected) {
        Set<String> actual = Set.copyOf(KeyedTableSink.RESULTS.get(sink).values());
        Set<String> wanted = expected.stream().map(List::toString).collect(Collectors.toSet());

        assertThat(wanted).isNotEmpty().hasSameSizeAs(expected);
        assertThat(actual.stream().filter(row -> !wanted.contains(row)))
                .as("wrong rows in %s", sink)
                .isEmpty();
        assertThat(wanted.stream().filter(row -> !actual.contains(row)))
                .as("rows that %s lacks", sink)
                .isEmpty();
    }
}
