package io.flinkdelta.e2e;

import static io.flinkdelta.e2e.Session.shown;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.e2e.MockServer.Response;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.table.api.PlanReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on Unity Catalog's tables, while credentials expire, servers fail and commits are published. */
@EnabledIfEnvironmentVariable(named = UnityServer.PORT_VARIABLE, matches = "\\d+")
class UnityFaultsTest extends UnityTestBase {
    private static final String CHANGELOG =
            "SELECT * FROM uc.shop.items /*+ OPTIONS('scan.on-change' = 'changelog', 'scan.poll-interval' = '100 ms', 'scan.ending-version' = '29') */";

    @TempDir
    Path folder;

    private static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(50);
        }
    }

    private static long restarts() {
        return cluster.log("jobmanager")
                .lines()
                .filter(line -> line.contains("RUNNING to RESTARTING"))
                .count();
    }

    private static void assertEndsAtTheLastVersion(Iterator<String> changes, List<String> rows) throws IOException {
        changes.forEachRemaining(change -> Session.apply(change, rows));
        assertThat(rows).containsExactlyInAnyOrderElementsOf(version(29));
    }

    /** Batch jobs do not restart, so the scan has to renew its keys in place. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aScanOutlivesItsKeys(boolean announcesExpiry) throws Exception {
        IdTable.write(folder, 120, 100);
        new ManagedTable(unity, "ids", folder);
        try (ExpiringKeys keys = new ExpiringKeys(Duration.ofSeconds(2), announcesExpiry)) {
            proxy.answerWith(request -> keys.rewrite(forward(request)));

            assertThat(
                            Session.batch(cluster)
                                    .run(catalog(asAdmin()))
                                    .rows(
                                            "SELECT COUNT(DISTINCT id), SUM(id) FROM uc.shop.ids /*+ OPTIONS('scan.rate-limit.rows-per-second' = '1500', 'scan.parallelism' = '2') */"))
                    .containsExactly("12000, 71994000");

            assertThat(keys.keysForData()).isGreaterThanOrEqualTo(3);
            if (!announcesExpiry) {
                assertThat(keys.refusals()).isGreaterThanOrEqualTo(2);
            }
            // Many threads read at once. If each renewed for itself, most of the keys would read nothing.
            assertThat(proxy.count("/credentials")).isLessThanOrEqualTo(2L * keys.keysForData() + 6);
        }
    }

    /** The OAuth server is a mock. Its tokens are real, and Unity refuses each after five seconds. */
    @Test
    void aStreamOutlivesItsKeysAndItsOAuthTokens() throws Exception {
        ManagedTable table = items(0, 2);
        String user = unity.createReader("items");
        String login = "Basic " + Base64.getEncoder().encodeToString("reader:hunter2".getBytes(UTF_8));
        try (ExpiringKeys keys = new ExpiringKeys(Duration.ofSeconds(2), true);
                MockServer oauth =
                        new MockServer(request -> login.equals(request.headers().getFirst("Authorization"))
                                ? new Response(
                                        200,
                                        "{\"access_token\": \"%s\", \"expires_in\": 3600}"
                                                .formatted(UnityServer.token(user, Duration.ofSeconds(5))))
                                : new Response(401, "Unknown secret"))) {
            proxy.answerWith(request -> keys.rewrite(forward(request)));
            String options =
                    "'unity.oauth.uri' = '%s/token', 'unity.oauth.client-id' = 'reader', 'unity.oauth.client-secret' = '%s'";
            assertThat(shown(Session.batch(cluster).failure(catalog(options.formatted(oauth.uri(), "hunter3")))))
                    .contains("'uc'", "has given no token (HTTP 401)", "'unity.oauth.client-secret'")
                    .doesNotContain("hunter");
            Iterator<String> changes = Session.streaming(cluster)
                    .set("restart-strategy.type", "none")
                    .run(catalog(options.formatted(oauth.uri(), "hunter2")))
                    .start(CHANGELOG);
            List<String> rows = new ArrayList<>();

            for (long version : List.of(2, 12, 22)) {
                awaitVersion(changes, rows, version);
                long tokens = oauth.count("/token");
                await(() -> oauth.count("/token") > tokens);
                table.publish().ratify(Math.min(29, version + 10));
            }

            assertEndsAtTheLastVersion(changes, rows);
            assertThat(keys.keysForData()).isGreaterThanOrEqualTo(4);
            assertThat(cluster.log("jobmanager") + cluster.log("taskmanager")).doesNotContain("hunter");
        }
    }

    @Test
    void anOutageAndALostTaskManagerLoseAndDoubleNothing() throws Exception {
        ManagedTable table = items(0, 2);
        Iterator<String> changes = Session.streaming(cluster)
                .set("restart-strategy.type", "fixed-delay")
                .set("restart-strategy.fixed-delay.attempts", "1000")
                .run(catalog(asAdmin(), "'table-default.scan.rate-limit.rows-per-second' = '3000'"))
                .start(CHANGELOG);
        List<String> rows = new ArrayList<>();
        awaitVersion(changes, rows, 2);

        long version = 2;
        for (Response outage : List.of(new Response(503, ""), new Response(404, "No healthy upstream"))) {
            // Each outage ends with the restart that it causes. Flink's collect sink ends its TaskManager if it is
            // cancelled while it starts.
            long before = restarts();
            proxy.answerWith(request -> restarts() == before ? outage : forward(request));
            version += 4;
            table.ratify(version).publish();
            await(() -> restarts() > before);
            awaitVersion(changes, rows, version);
            assertThat(cluster.log("jobmanager")).contains("shop.items with HTTP " + outage.status());
        }
        table.ratify(20);
        Session.apply(changes.next(), rows);
        cluster.replaceTaskManager();
        table.publish().ratify(29);

        assertEndsAtTheLastVersion(changes, rows);
        assertThat(cluster.log("jobmanager")).contains("is no longer reachable");
    }

    /** The savepoint is taken in the middle of a snapshot that is built from staged commits, whose files are gone at the restore. */
    @Test
    void aPlanAndASavepointHoldNoSecretAndSurvivePublishing() throws Exception {
        ManagedTable table = items(0, 7);
        Supplier<Session> session = () -> Session.streaming(cluster)
                .run(
                        catalog(asAdmin()),
                        "CREATE TABLE printed (id BIGINT, p STRING, n BIGINT) WITH ('connector' = 'print', 'print-identifier' = 'item')");
        String insert = "INSERT INTO printed "
                + CHANGELOG.replace("OPTIONS(", "OPTIONS('scan.rate-limit.rows-per-second' = '101', ");
        String plan = session.get().environment().compilePlanSql(insert).asJsonString();
        JobClient first = session.get()
                .environment()
                .executePlan(PlanReference.fromJsonString(plan))
                .getJobClient()
                .orElseThrow();
        await(() -> !printed().isEmpty());
        String savepoint = first.stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        assertThat(printed()).hasSizeLessThan(version(7).size());

        table.publish().ratify(17).publish().ratify(27).publish().ratify(29);
        session.get()
                .set("execution.state-recovery.path", savepoint)
                .environment()
                .executePlan(PlanReference.fromJsonString(plan.replace("\"101\"", "\"1000000\"")))
                .await();

        assertEndsAtTheLastVersion(printed().iterator(), new ArrayList<>());
        String state = Files.readString(Path.of(URI.create(savepoint)).resolve("_metadata"), ISO_8859_1);
        String shown = String.join("\n", session.get().rows("SHOW CREATE TABLE uc.shop.items"))
                + session.get().rows("EXPLAIN JSON_EXECUTION_PLAN " + insert);
        assertThat(List.of(plan, state, shown))
                .allSatisfy(
                        text -> assertThat(text).doesNotContainPattern(TOKEN).doesNotContain("_staged_commits"));
    }

    private static List<String> printed() {
        return Pattern.compile("item(?::\\d+)?> (..)\\[(.*)]")
                .matcher(cluster.log("taskmanager-output"))
                .results()
                .map(row -> row.group(1) + " " + row.group(2))
                .toList();
    }
}
