package io.flinkdelta.benchmark;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * Measures running streams: the delay from commit to row, the requests of an idle poll, and the state of a backfill.
 */
public final class StreamReport {
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);
    private static final int WARM_UP_COMMITS = 30;
    private static final int COMMITS = 300;
    private static final int LONGEST_PAUSE_MILLIS = 400;
    private static final String WATERMARK = ", WATERMARK FOR ts AS ts";

    private static final Map<Long, Long> ARRIVALS = new ConcurrentHashMap<>();

    private final Path folder;

    /** Notes when a version's first row comes. */
    public static final class Arrive extends ScalarFunction {
        public Long eval(Long version) {
            ARRIVALS.putIfAbsent(version, System.nanoTime());
            return version;
        }
    }

    private StreamReport(Path folder) {
        this.folder = folder;
    }

    /** Takes the folder for the files. */
    public static void main(String[] arguments) throws Exception {
        StreamReport report = new StreamReport(Path.of(arguments[0]).toAbsolutePath());
        System.out.println("| stream | p50, ms | p99, ms | longest, ms |\n|---|--:|--:|--:|");
        report.printDelay("appends", "", "fail");
        report.printDelay("changelog with a watermark", WATERMARK + ", PRIMARY KEY (id) NOT ENFORCED", "changelog");

        System.out.println("\n| commits in the log | requests per idle poll |\n|--:|--:|");
        report.printIdleRequests(10);
        report.printIdleRequests(100_000);
        System.out.println("\n| backfill of a million files | largest savepoint, kB |\n|---|--:|");
        StreamTable large = new StreamTable(report.folder.resolve("large"));
        for (int i = 0; i < 10; i++) {
            large.commit(100_000);
        }
        report.printState(large, "in the log's order", "");
        report.printState(large, "by event time", WATERMARK);
    }

    private static JobClient start(StreamTable table, String constraints, String options) {
        ARRIVALS.clear();
        TableEnvironment session = LocalJobs.session(RuntimeExecutionMode.STREAMING, 4);
        session.createTemporaryFunction("arrive", Arrive.class);
        session.executeSql(
                ("CREATE TABLE t (id BIGINT, ts TIMESTAMP_LTZ(3), v BIGINT METADATA FROM 'commit-version' VIRTUAL%s)"
                                + " WITH ('connector' = 'delta', 'path' = '%s', %s)")
                        .formatted(constraints, table.uri(), options));
        session.executeSql("CREATE TABLE nowhere (id BIGINT, v BIGINT) WITH ('connector' = 'blackhole')");
        return session.executeSql("INSERT INTO nowhere SELECT id, arrive(v) FROM t")
                .getJobClient()
                .orElseThrow();
    }

    private static void awaitRowOf(long version, JobClient job) throws Exception {
        while (!ARRIVALS.containsKey(version)) {
            if (job.getJobStatus().get().isGloballyTerminalState()) {
                throw new IllegalStateException(
                        "The job has ended: " + job.getJobExecutionResult().get());
            }
            Thread.sleep(20);
        }
    }

    private void printDelay(String name, String constraints, String onChange) throws Exception {
        StreamTable table = new StreamTable(folder.resolve("delay"));

        table.commit(1);
        JobClient job = start(
                table,
                constraints,
                "'scan.on-change' = '%s', 'scan.poll-interval' = '%d ms'"
                        .formatted(onChange, POLL_INTERVAL.toMillis()));
        awaitRowOf(1, job);
        Random random = new Random(1);
        Map<Long, Long> commits = new LinkedHashMap<>();
        while (commits.size() < WARM_UP_COMMITS + COMMITS) {
            Thread.sleep(random.nextInt(LONGEST_PAUSE_MILLIS));
            commits.put(table.nextVersion(), table.commit(1));
        }
        for (long version : commits.keySet()) {
            awaitRowOf(version, job);
        }
        job.cancel().get();

        long[] millis = commits.entrySet().stream()
                .skip(WARM_UP_COMMITS)
                .mapToLong(commit -> TimeUnit.NANOSECONDS.toMillis(ARRIVALS.get(commit.getKey()) - commit.getValue()))
                .sorted()
                .toArray();
        System.out.printf(
                "| %s | %d | %d | %d |%n",
                name, millis[COMMITS / 2 - 1], millis[COMMITS * 99 / 100 - 1], millis[COMMITS - 1]);
    }

    private void printIdleRequests(int commits) throws Exception {
        StreamTable table = new StreamTable(folder.resolve("idle"));
        while (table.nextVersion() < commits - 1) {
            table.commit(1);
        }
        JobClient job = start(table, "", "'scan.starting-version' = 'latest', 'scan.poll-interval' = '100 ms'");
        table.commit(1);
        awaitRowOf(commits - 1L, job);

        long before = MeteredFileSystem.REQUESTS.get();
        long start = System.nanoTime();
        Thread.sleep(10_000);
        double polls = (System.nanoTime() - start) / 1e8;
        System.out.printf(
                Locale.ROOT, "| %,d | %.1f |%n", commits, (MeteredFileSystem.REQUESTS.get() - before) / polls);
        job.cancel().get();
    }

    /** A savepoint holds the readers' splits too. */
    private void printState(StreamTable table, String name, String constraints) throws Exception {
        JobClient job = start(table, constraints, "'scan.rate-limit.rows-per-second' = '1000'");
        awaitRowOf(table.nextVersion() - 1, job);
        long largest = 0;
        for (int i = 0; i < 20; i++) {
            Thread.sleep(500);
            String savepoint = job.triggerSavepoint(
                            folder.resolve("savepoints").toUri().toString(), SavepointFormatType.CANONICAL)
                    .get();
            try (Stream<Path> files = Files.list(Path.of(URI.create(savepoint)))) {
                largest = Math.max(
                        largest, files.mapToLong(file -> file.toFile().length()).sum());
            }
        }
        job.cancel().get();
        System.out.printf("| %s | %d |%n", name, largest / 1000);
    }
}
