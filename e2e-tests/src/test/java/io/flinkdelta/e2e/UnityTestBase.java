package io.flinkdelta.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.e2e.MockServer.Request;
import io.flinkdelta.e2e.MockServer.Response;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/**
 * Gives each test a catalog of its own on the real Unity server, behind a proxy that the test may change. The cluster has only the
 * connector's jar.
 */
@Timeout(180)
@Tag("slow")
abstract class UnityTestBase {
    /** Unity's tokens and MinIO's session tokens are JWTs. */
    static final String TOKEN = "eyJ[\\w-]+\\.eyJ";

    static LocalCluster cluster;

    UnityServer unity;
    MockServer proxy;

    @BeforeAll
    static void startTheCluster() throws Exception {
        cluster = LocalCluster.start(
                new Installation(Installation.of(Flink.LIB).lib(), List.of(), Map.of("heartbeat.interval", "500 ms")));
    }

    @BeforeEach
    void createTheCatalog() throws Exception {
        unity = new UnityServer();
        proxy = new MockServer(UnityTestBase::forward);
    }

    @AfterEach
    void freeTheCluster() throws Exception {
        ClusterCleanup.end(cluster);
        IOUtils.closeAllQuietly(proxy, unity);
    }

    @AfterAll
    static void checkTheLogs() {
        try (LocalCluster ended = cluster) {
            assertThat(ended.log("jobmanager") + ended.log("taskmanager"))
                    .contains("Delta table at s3://")
                    .doesNotContainPattern(TOKEN);
        }
    }

    static Response forward(Request request) throws Exception {
        return request.forward(UnityServer.port());
    }

    /** Answers as a server from before the Delta API, which names no S3 endpoint. */
    static Response forwardToOlderServer(Request request) throws Exception {
        return request.path().contains("/delta/v1/")
                ? new Response(404, "")
                : forward(request).replace("external_location_settings", "unknown");
    }

    /** Returns the DDL of the catalog {@code uc}. Options are given as SQL. */
    String catalog(String... options) {
        return "CREATE CATALOG uc WITH ('type' = 'delta', 'metastore' = 'unity', 'uri' = '%s', 'unity.catalog' = '%s'%s)"
                .formatted(
                        proxy.uri(),
                        unity.catalog(),
                        Stream.of(options).map(option -> ", " + option).collect(joining()));
    }

    String asAdmin() {
        return token(unity.adminToken());
    }

    static String token(String token) {
        return "'unity.token' = '" + token + "'";
    }

    /** Creates the managed table {@code shop.items}, with these versions published and ratified. */
    ManagedTable items(long published, long ratified) throws Exception {
        ManagedTable table = new ManagedTable(unity, "items", KernelRows.HISTORY);
        for (long version = 0; version < published; version += 10) {
            table.ratify(Math.min(published, version + 10)).publish();
        }
        return table.ratify(ratified);
    }

    static List<String> version(long version) throws IOException {
        return KernelRows.of(KernelRows.HISTORY, version);
    }

    /** Applies a changelog until its rows are those of a version. */
    static void awaitVersion(Iterator<String> changes, List<String> rows, long version) throws IOException {
        List<String> expected = version(version).stream().sorted().toList();
        while (rows.size() != expected.size()
                || !rows.stream().sorted().toList().equals(expected)) {
            Session.apply(changes.next(), rows);
        }
    }
}
