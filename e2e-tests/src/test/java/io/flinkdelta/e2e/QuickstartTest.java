package io.flinkdelta.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Runs the script itself. */
@Tag("quickstart")
@Timeout(300)
@Tag("slow")
class QuickstartTest {
    @TempDir
    Path folder;

    private final List<Process> scripts = new CopyOnWriteArrayList<>();

    private record Run(int status, String output) {}

    /** One is still running if its test has timed out. */
    @AfterEach
    void endTheScript() {
        scripts.forEach(script -> {
            script.descendants().forEach(ProcessHandle::destroy);
            script.destroy();
        });
    }

    /** Also checks that it leaves no process and no file behind. */
    private Run quickstart(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(
                List.of(Path.of("../quickstart").toAbsolutePath().toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("TMPDIR", folder.toString());
        Process process = builder.start();
        scripts.add(process);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        Run run = new Run(process.waitFor(), output);

        assertThat(ProcessHandle.allProcesses().flatMap(other -> other.info().commandLine().stream()))
                .noneMatch(line -> line.contains(folder.toString()));
        assertThat(folder).isEmptyDirectory();
        return run;
    }

    @Test
    void withoutArgumentsItPrintsTheBundledTables() throws Exception {
        Run run = quickstart();

        assertThat(run.status()).as(run.output()).isZero();
        assertThat(Tableau.rows(run.output()))
                .hasSize(13)
                .contains("1, 2026-03-01, (shop-2, Osaka), [rice, figs], 10.25, 2026-03-01 02:15:00.000000")
                .contains("Osaka, 10.25", "Nairobi, 19.50", "Oslo, 7.00");
    }

    @Test
    void itShowsAStreamThatPicksUpCommits() throws Exception {
        Run run = quickstart("--follow");

        assertThat(run.status()).as(run.output()).isZero();
        assertThat(Tableau.rows(run.output()))
                .filteredOn(row -> row.startsWith("+I"))
                .hasSize(12);
        assertThat(Tableau.rows(run.output()))
                .filteredOn(row -> row.startsWith("-D"))
                .hasSize(2);
        assertThat(run.output())
                .containsSubsequence("| +I", "commits version 2", "2026-03-03", "commits version 3", "| -D");
    }

    @Test
    @EnabledIfEnvironmentVariable(named = UnityServer.PORT_VARIABLE, matches = "\\d+")
    void itStreamsAManagedTableFromServersOfItsOwn() throws Exception {
        Run run = quickstart("--unity");

        assertThat(run.status()).as(run.output()).isZero();
        assertThat(Tableau.rows(run.output())).hasSize(14).contains("+I, 1, 2026-03-01, 10.25");
        assertThat(run.output())
                .containsSubsequence(
                        "not published", "| +I", "ratify version 2", "2026-03-03", "ratify version 3", "| -D");
    }

    @Test
    void itTakesTheColumnsOfAUsersTableFromTheLog() throws Exception {
        Run run = quickstart(
                "../flink-connector-delta/src/test/tables/spark-legacy-format/",
                "SELECT COUNT(*), MAX(label) FROM t -- a comment");

        assertThat(run.status()).as(run.output()).isZero();
        assertThat(Tableau.rows(run.output())).containsExactly("20, xyz");
        assertThat(run.output()).containsOnlyOnce("SELECT").contains("SELECT COUNT(*), MAX(label) FROM t");
    }

    /** One run checks three things, because each run starts a cluster. */
    @Test
    void itHasVariantFunctionsAndACatalogAndFailsWithItsQuery() throws Exception {
        Run run = quickstart("../examples/events", """
                SELECT payload, VARIANT_GET(payload, '$.kind', 'STRING') FROM t WHERE event_id = 5;
                SHOW TABLES IN lake.`default`;
                SELECT num_files FROM lake.`default`.`orders$details`;
                SELECT 'a' || nothing || 'b' FROM t;""");

        assertThat(Tableau.rows(run.output()))
                .as(run.output())
                .containsExactly("{\"at\":\"2026-03-02T18:00:00Z\",\"kind\":\"view\"}, view", "events", "orders", "3");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.output()).contains("Column 'nothing' not found");
    }

    @Test
    void aPathThatIsNoTableIsAFailure() throws Exception {
        Run run = quickstart("../examples");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.output()).contains("no _delta_log folder").doesNotContain("\tat ");
    }
}
