package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import io.flinkdelta.testing.FaultyStore;
import io.flinkdelta.testing.FaultyStore.Fault;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows a table as a changelog while its writer never rests and things fail at random: {@code -Psoak}. The table, its
 * log and the job's state keep their size, so whatever grows is a leak.
 */
@ExtendWith(SharedCluster.class)
class Soak {
    private static final int MINUTES = Integer.getInteger("minutes", 20);
    private static final int COMMITS_PER_SECOND = 10;
    private static final int SLOTS = 50;
    private static final int ROWS = 20;
    private static final int KEPT_VERSIONS = 1000;
    private static final String METADATA = TestTable.metadata("soak", "slot:long", "version:long");

    @TempDir
    Path folder;

    private final Random random = new Random(1);
    private final AtomicInteger faults = new AtomicInteger();
    private volatile long outageEnd;
    private TestTable table;
    private long fileSize;

    private record Sample(long heapBytes, long threads, long openFiles) {
        static Sample take(FaultyStore store) {
            System.gc();
            UnixOperatingSystemMXBean system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
            return new Sample(
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                    ManagementFactory.getThreadMXBean().getThreadCount(),
                    system.getOpenFileDescriptorCount() + store.openStreams());
        }
    }

    @Test
    void staysFlatAndExact(MiniCluster cluster) throws Exception {
        long last = 60L * COMMITS_PER_SECOND * MINUTES;
        table = new TestTable(folder.resolve("table")).commit(TestTable.PROTOCOL, METADATA);
        fileSize = table.writeIds("rows", 0, ROWS);
        List<Sample> samples = new ArrayList<>();
        try (FaultyStore store = new FaultyStore(table.root())) {
            JobClient job = submit(cluster, store, last);
            store.follow((number, operation) -> chooseFault());
            long start = System.nanoTime();
            for (long version = 1; version <= last; version++) {
                TimeUnit.NANOSECONDS.sleep(start + version * 1_000_000_000 / COMMITS_PER_SECOND - System.nanoTime());
                commit(version);
                failSometimes();
                if (version % (10 * COMMITS_PER_SECOND) == 0) {
                    assertThat(job.getJobStatus().get()).isNotEqualTo(JobStatus.FAILED);
                    samples.add(Sample.take(store));
                }
            }
            job.getJobExecutionResult().get(5, TimeUnit.MINUTES);

            int restarts = cluster.getExecutionGraph(job.getJobID())
                    .get()
                    .getAllVertices()
                    .values()
                    .iterator()
                    .next()
                    .getTaskVertices()[0]
                    .getCurrentExecutionAttempt()
                    .getAttemptNumber();
            System.out.printf(
                    "Soaked for %d commits, %d faults of the storage and %d restarts%n", last, faults.get(), restarts);
            assertThat(restarts).isPositive();
        }

        assertThat(KeyedTableSink.VIOLATIONS).isEmpty();
        assertThat(KeyedTableSink.RESULTS.get("soak").values()).containsExactlyInAnyOrderElementsOf(rowsAt(last));
        assertFlat("heap in kB", samples, sample -> sample.heapBytes() >> 10, 8 << 10);
        assertFlat("threads", samples, Sample::threads, 10);
        assertFlat("open files", samples, Sample::openFiles, 10);
    }

    private JobClient submit(MiniCluster cluster, FaultyStore store, long last) throws Exception {
        KeyedTableSink.reset();
        Map<String, String> settings = Map.of(
                "execution.checkpointing.interval", "1 s",
                "restart-strategy.type", "fixed-delay",
                "restart-strategy.fixed-delay.attempts", "100000",
                "restart-strategy.fixed-delay.delay", "200 ms");
        return new Jobs(cluster, folder, settings).submit(2, null, tables -> {
            new Sql(tables)
                    .declare(
                            store.uri(),
                            "id BIGINT, slot BIGINT, version BIGINT, PRIMARY KEY (id, slot) NOT ENFORCED",
                            "scan.on-change=changelog",
                            "scan.poll-interval=50 ms",
                            "scan.ending-version=" + last);
            KeyedTableSink.attach("soak", tables.toChangelogStream(tables.from("t")), 2);
        });
    }

    private Fault chooseFault() {
        Fault fault = System.currentTimeMillis() < outageEnd
                ? Fault.FAIL
                : random.nextInt(200) == 0
                        ? List.of(Fault.FAIL, Fault.CRASH, Fault.CUT).get(random.nextInt(3))
                        : Fault.NONE;
        faults.addAndGet(fault == Fault.NONE ? 0 : 1);
        return fault;
    }

    /** Fails a task, and takes the storage down for longer than the retries last. Each happens about twice a minute. */
    private void failSometimes() {
        int draw = random.nextInt(30 * COMMITS_PER_SECOND);
        if (draw == 0) {
            KeyedTableSink.FAILS_ONCE.set(true);
        } else if (draw == 1) {
            outageEnd = System.currentTimeMillis() + 3000;
        }
    }

    private String add(long version) {
        return TestTable.add(
                "f" + version,
                fileSize,
                "'partitionValues':{'slot':'%d','version':'%d'}".formatted(version % SLOTS, version));
    }

    /**
     * Each commit replaces one file. Every hundredth also writes a checkpoint, cleans up the log and vacuums the table.
     */
    private void commit(long version) throws IOException {
        Files.copy(table.root().resolve("rows"), table.root().resolve("f" + version));
        table.commit(add(version), version > SLOTS ? add(version - SLOTS).replace("'add'", "'remove'") : "");
        if (version % 100 != 0) {
            return;
        }
        Stream<String> head =
                Stream.of("{'checkpointMetadata':{'version':" + version + "}}", TestTable.PROTOCOL, METADATA);
        TestTable.write(
                checkpoint(version),
                Stream.concat(head, liveAt(version).mapToObj(this::add)).toArray(String[]::new));
        for (long old = Math.max(0, version - KEPT_VERSIONS - 100); old < version - KEPT_VERSIONS; old++) {
            for (Path file : List.of(
                    Tables.logFile(table.root(), old, "json"),
                    checkpoint(old),
                    table.root().resolve("f" + (old - SLOTS)))) {
                Files.deleteIfExists(file);
            }
        }
    }

    private Path checkpoint(long version) {
        return Tables.logFile(table.root(), version, "checkpoint." + new UUID(0, 0) + ".json");
    }

    private static LongStream liveAt(long version) {
        return LongStream.rangeClosed(version - SLOTS + 1, version);
    }

    private static List<String> rowsAt(long last) {
        return liveAt(last)
                .boxed()
                .flatMap(version -> LongStream.range(0, ROWS)
                        .mapToObj(id -> List.of(id, version % SLOTS, version).toString()))
                .toList();
    }

    /** Compares the medians of the run's quarters. In the first quarter, classes load and bounded histories fill up. */
    private static void assertFlat(String what, List<Sample> samples, ToLongFunction<Sample> measure, long slack) {
        int quarter = samples.size() / 4;
        long[] medians = IntStream.range(0, 4)
                .mapToLong(n -> samples.subList(n * quarter, (n + 1) * quarter).stream()
                        .mapToLong(measure)
                        .sorted()
                        .toArray()[quarter / 2])
                .toArray();
        System.out.printf("The %s by quarter: %s%n", what, Arrays.toString(medians));
        assertThat(medians[3]).as(what).isLessThanOrEqualTo(medians[1] + slack);
    }
}
