package io.flinkdelta.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.tool.DescribeSavepoint;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Stops and resumes a streaming job with the Flink CLI. Each folder under {@code src/test/savepoints} holds what one
 * state format stored: the plan, the savepoint, and the rows printed before it. They never change.
 * {@code -DkeepSavepoint=FOLDER} writes a new one.
 */
@Timeout(300)
@Tag("slow")
class SavepointTest {
    private static final Path HISTORY = Path.of("../flink-connector-delta/src/test/tables/spark-history")
            .toAbsolutePath()
            .normalize();
    private static final long LAST = 29;
    private static final Pattern PRINTED = Pattern.compile("(appended|changed|versioned)(?::\\d+)?> (..\\[.*])");

    private static LocalCluster cluster;
    private static List<String> appends;
    private static List<String> lastSnapshot;

    @TempDir
    Path folder;

    private int printedBefore;

    @BeforeAll
    static void start() throws Exception {
        cluster = LocalCluster.start(Installation.of(Flink.LIB));
        String script = """
                SET 'execution.runtime-mode' = 'batch';
                CREATE TABLE t (id BIGINT, p STRING, n BIGINT) WITH ('connector' = 'delta', 'path' = '%s');
                SELECT 'a', * FROM t /*+ OPTIONS('startingVersion' = '0', 'skipChangeCommits' = 'true') */
                UNION ALL SELECT 's', * FROM t;
                """;
        List<String> rows = Flink.rows(cluster, script.formatted(HISTORY));
        appends = withPrefix(rows, "a, ");
        lastSnapshot = withPrefix(rows, "s, ");
    }

    @AfterEach
    void freeTheCluster() throws Exception {
        ClusterCleanup.end(cluster);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void passOverEarlierRows() {
        printedBefore = printed().size();
    }

    private static List<String> withPrefix(List<String> lines, String prefix) {
        return lines.stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    /** Such as {@code changed -D[1, b, 7]}. */
    private List<String> printed() {
        return PRINTED.matcher(cluster.log("taskmanager-output"))
                .results()
                .skip(printedBefore)
                .map(row -> row.group(1) + " " + row.group(2))
                .toList();
    }

    private String flink(List<String> arguments) throws Exception {
        return Flink.command(cluster, arguments.toArray(String[]::new));
    }

    private String run(Path table, Path plan, String options, String... flags) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("run", "-c", HistoryJob.class.getName()));
        arguments.addAll(List.of(flags));
        arguments.addAll(
                List.of(Jars.of(HistoryJob.class, folder).toString(), table.toString(), plan.toString(), options));
        return Flink.find("JobID (\\w+)", flink(arguments));
    }

    private void resumeToTheEnd(Path table, Path plan, Path savepoint, int parallelism) throws Exception {
        String job = run(
                table,
                plan,
                "'scan.ending-version' = '" + LAST + "'",
                "-p",
                "" + parallelism,
                "-s",
                savepoint.toString());
        Pattern ended = Pattern.compile("Job " + job + " reached terminal state (\\w+)");
        while (!ended.matcher(cluster.log("jobmanager")).find()) {
            Thread.sleep(100);
        }
        assertThat(Flink.find(ended.pattern(), cluster.log("jobmanager"))).isEqualTo("FINISHED");
    }

    private static void assertEachRowOnce(List<String> printed) {
        assertThat(appends).isNotEmpty();
        assertThat(withPrefix(printed, "appended ").stream().sorted())
                .isEqualTo(
                        appends.stream().map(row -> "+I[" + row + "]").sorted().toList());
        assertThat(fold(withPrefix(printed, "changed "))).isEqualTo(Set.copyOf(lastSnapshot));
    }

    /** Each retraction must have the version with which its row was printed, also before the savepoint. */
    private static void assertVersionsAreKept(List<String> printed) {
        assertThat(fold(withPrefix(printed, "versioned ")))
                .map(SavepointTest::id)
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(lastSnapshot.stream()
                        .map(SavepointTest::id)
                        .filter(id -> id < 100)
                        .toList());
    }

    private static long id(String row) {
        return Long.parseLong(row.substring(0, row.indexOf(',')));
    }

    private static Set<String> fold(List<String> changes) {
        Set<String> rows = new HashSet<>();
        for (String change : changes) {
            String row = change.substring(3, change.length() - 1);
            assertThat(change.startsWith("+") ? rows.add(row) : rows.remove(row))
                    .as(change)
                    .isTrue();
        }
        return rows;
    }

    /** The rate limit makes the job stop in the middle of its commits, with rows in the changelog's state. */
    @Test
    void aJobIsStoppedAndResumedAtAnotherParallelism() throws Exception {
        GrowingTable table = new GrowingTable(HISTORY, folder);
        Path plan = folder.resolve("plan.json");
        table.publish(0, 1);
        String job = run(table.root(), plan, "'scan.rate-limit.rows-per-second' = '150'", "-p", "2", "-d");
        table.publish(2, 22);
        while (withPrefix(printed(), "changed ").size() <= 500) {
            Thread.sleep(100);
        }

        Path kept = Path.of(System.getProperty(
                        "keepSavepoint", folder.resolve("kept").toString()))
                .toAbsolutePath();
        String stopped = flink(List.of("stop", "--savepointPath", kept.toString(), job));
        Path savepoint =
                Files.move(Path.of(URI.create(Flink.find("Path: (\\S+)", stopped))), kept.resolve("savepoint"));
        Files.copy(plan, kept.resolve("plan.json"));
        Files.write(kept.resolve("printed.txt"), printed());
        table.publish(23, LAST);
        resumeToTheEnd(table.root(), plan, savepoint, 1);

        assertEachRowOnce(printed());
        assertVersionsAreKept(printed());
    }

    @ParameterizedTest
    @CsvSource({"v3, 2.3, false", "v3-flink-2.1, 2.1, false", "v4, 2.3, true"})
    void aStoredSavepointAndPlanResume(String format, String storedBy, boolean hasVersions) throws Exception {
        Assumptions.assumeTrue(Flink.isAtLeast(storedBy), "Flink opens nothing of a later version");
        Path stored = Path.of("src/test/savepoints", format).toAbsolutePath();
        assertThat(flink(List.of(
                        "run",
                        "-c",
                        DescribeSavepoint.class.getName(),
                        Flink.CONNECTOR.toString(),
                        stored.resolve("savepoint").toString())))
                .contains(
                        "'scan.on-change' = 'skip-commit'",
                        "'scan.on-change' = 'changelog'",
                        "'scan.ending-version' = '");

        resumeToTheEnd(HISTORY, stored.resolve("plan.json"), stored.resolve("savepoint"), 2);

        List<String> printed = Stream.concat(
                        Files.readAllLines(stored.resolve("printed.txt")).stream(), printed().stream())
                .toList();
        assertEachRowOnce(printed);
        if (hasVersions) {
            assertVersionsAreKept(printed);
        }
    }
}
