package io.flinkdelta.e2e;

import static io.flinkdelta.e2e.Session.shown;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Tables with their own {@code s3.*} options, on a cluster without an S3 plugin. */
@Timeout(180)
@Tag("slow")
@EnabledIfEnvironmentVariable(named = Bucket.PORT_VARIABLE, matches = "\\d+")
class S3OptionsTest {
    private static LocalCluster cluster;
    private static Bucket bucket;

    @BeforeAll
    static void start() throws Exception {
        bucket = new Bucket();
        bucket.upload(KernelRows.HISTORY, "shop/items", file -> true);
        cluster = LocalCluster.start(Installation.of(Flink.LIB));
    }

    @AfterEach
    void freeTheCluster() throws Exception {
        ClusterCleanup.end(cluster);
    }

    @AfterAll
    static void stop() {
        IOUtils.closeAllQuietly(cluster, bucket);
    }

    private static String items(String name, String options) {
        return "CREATE TABLE %s (id BIGINT, p STRING, n BIGINT) WITH ('connector' = 'delta', 'path' = 's3a://%s/shop/items', %s)"
                .formatted(name, bucket.name(), options);
    }

    @Test
    void theManualsPageGivesWhatItSays() throws Exception {
        try (Bucket lake = new Bucket()) {
            lake.upload(Flink.EXAMPLES.resolve("orders"), "shop/orders", file -> true);

            DocumentedSql.of("docs/credentials.md")
                    .check(
                            Session.batch(cluster),
                            Map.of("s3://lake", "s3://" + lake.name(), ":9000", ":" + Bucket.serverPort()));
        }
    }

    @Test
    void aCatalogAndItsCopiesKeepTheSecretToThemselves() throws Exception {
        Session sql = Session.batch(cluster)
                .run(
                        "CREATE CATALOG lake WITH ('type' = 'delta', 'warehouse' = 's3://%s', %s)"
                                .formatted(bucket.name(), Bucket.options(Bucket.serverPort())),
                        "CREATE TABLE copied LIKE lake.shop.items");

        assertThat(sql.rows("SHOW TABLES IN lake.shop")).containsExactly("items");
        assertThat(sql.rows("SELECT * FROM lake.shop.items INTERSECT ALL SELECT * FROM copied"))
                .containsExactlyInAnyOrderElementsOf(KernelRows.of(KernelRows.HISTORY, 29));
        assertThat(sql.rows("SHOW CREATE TABLE lake.shop.items").get(0) + sql.rows("SHOW CREATE TABLE copied"))
                .contains("s3.endpoint")
                .doesNotContain(Bucket.SECRET);
        assertThat(cluster.log("jobmanager") + cluster.log("taskmanager")).doesNotContain(Bucket.SECRET);
    }

    /** Moto is the second store. It has an older table at the same path, and one statement must not mix up their versions. */
    @Test
    @EnabledIfEnvironmentVariable(named = MetastoreTest.GLUE_PORT_VARIABLE, matches = "\\d+")
    void twoTablesHaveTwoAccountsOnTwoStores() throws Exception {
        int port = Integer.parseInt(System.getenv(MetastoreTest.GLUE_PORT_VARIABLE));
        try (Bucket other = new Bucket(port, bucket.name())) {
            other.upload(KernelRows.HISTORY, "shop/items", file -> !file.matches("_delta_log/(?!0+[0-5]\\.).*"));
            Session sql = Session.batch(cluster)
                    .run(
                            items("newer", Bucket.options(Bucket.serverPort())),
                            items(
                                    "older",
                                    "'fs.s3a.endpoint' = 'http://127.0.0.1:%d', 'fs.s3a.access.key' = 'other', 'fs.s3a.secret.key' = 'unknown to MinIO'"
                                            .formatted(port)));

            assertThat(sql.rows("SELECT * FROM older UNION ALL SELECT * FROM newer"))
                    .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                    KernelRows.of(KernelRows.HISTORY, 5).stream(),
                                    KernelRows.of(KernelRows.HISTORY, 29).stream())
                            .toList());
        }
    }

    @Test
    void aStoreThatThrottlesFailsAndDeniesMissingKeysGivesTheSameRows() throws Exception {
        try (CountingProxy proxy = new CountingProxy(Bucket.serverPort())) {
            Set<String> seen = ConcurrentHashMap.newKeySet();
            proxy.refuse(head -> {
                String request = head.lines().findFirst().orElseThrow();
                if (request.matches("\\w+ \\S*/_delta_log/0+3\\d\\.json .*")) {
                    // AWS answers this for a missing key, under a policy that is limited to a prefix.
                    return Optional.of("403 Forbidden");
                }
                return Optional.of(seen.size() % 2 == 0 ? "429 Slow Down" : "500 Internal Error")
                        .filter(status -> seen.add(request));
            });

            assertThat(Session.batch(cluster)
                            .run(items("t", Bucket.options(proxy.port())))
                            .rows("SELECT * FROM t"))
                    .containsExactlyInAnyOrderElementsOf(KernelRows.of(KernelRows.HISTORY, 29));
        }
    }

    /** Only this JVM has the system properties, so the query is only planned. */
    @Test
    void withoutKeysTheSdksDefaultCredentialsAreUsed() {
        Map<String, String> properties = Map.of("aws.accessKeyId", Bucket.KEY, "aws.secretAccessKey", Bucket.SECRET);
        Session sql = Session.batch(cluster)
                .run(items("t", "'s3.endpoint' = 'http://127.0.0.1:" + Bucket.serverPort() + "'"));
        properties.forEach(System::setProperty);
        try {
            assertThat(sql.rows("EXPLAIN SELECT id FROM t").get(0)).contains("TableSourceScan");
        } finally {
            properties.keySet().forEach(System::clearProperty);
        }
    }

    @Test
    void aDeniedCommitIsNotTheEndOfTheLog() throws Exception {
        try (CountingProxy proxy = new CountingProxy(Bucket.serverPort())) {
            proxy.refuse(head ->
                    Optional.of("403 Forbidden").filter(status -> head.contains("/00000000000000000029.json ")));

            assertThat(shown(Session.batch(cluster)
                            .run(items("t", Bucket.options(proxy.port())))
                            .failure("SELECT * FROM t")))
                    .contains("00000000000000000029.json", "HTTP 403", "credentials");
        }
    }

    @Test
    void aPlanFindsItsSecretInTheTableOrInTheConfiguration() throws Exception {
        String ddl = items("t", Bucket.options(Bucket.serverPort()));
        String plan = Session.streaming(cluster)
                .run(ddl, "CREATE TABLE sink (id BIGINT) WITH ('connector' = 'blackhole')")
                .environment()
                .compilePlanSql("INSERT INTO sink SELECT id FROM t /*+ OPTIONS('scan.mode' = 'bounded') */")
                .asJsonString();
        PlanReference stored = PlanReference.fromJsonString(plan);
        String key = "delta.secrets." + Bucket.KEY + ".s3.secret-key";

        assertThat(plan).contains("s3.access-key").doesNotContain(Bucket.SECRET);
        Session.streaming(cluster).run(ddl).environment().executePlan(stored).await();
        Session.streaming(cluster)
                .set(key, Bucket.SECRET)
                .environment()
                .executePlan(stored)
                .await();
        assertThat(shown(catchThrowable(
                        () -> Session.streaming(cluster).environment().executePlan(stored))))
                .contains("needs 's3.secret-key'", key);
    }
}
