package io.flinkdelta.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.e2e.CountingProxy.Request;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables on a real S3 server, through each of Flink's two plugins in a cluster that has only that one. */
@Timeout(300)
@EnabledIfEnvironmentVariable(named = Bucket.PORT_VARIABLE, matches = "\\d+")
@ParameterizedClass
@ValueSource(strings = {"flink-s3-fs-hadoop", "flink-s3-fs-presto"})
@Tag("slow")
class S3Test {
    private static final Path TABLES = Path.of("../flink-connector-delta/src/test/tables");
    private static final Path ORDERS = Flink.EXAMPLES.resolve("orders");
    private static final String BATCH = "SET 'execution.runtime-mode' = 'batch';\n";

    /**
     * Matches a listing of the log. It does not match the listings with which a plugin checks whether a missing name is
     * a folder.
     */
    private static final String LOG_LISTING = ".*prefix=[^&]*_delta_log%2F(&.*)?";

    private static Bucket bucket;
    private static CountingProxy proxy;
    private static LocalCluster cluster;

    @Parameter
    String plugin;

    @BeforeParameterizedClassInvocation
    static void start(String plugin) throws Exception {
        Assumptions.assumeTrue(
                !plugin.endsWith("hadoop") || Runtime.version().feature() < 23,
                "That plugin calls Subject.getSubject, which later JDKs refuse");
        bucket = new Bucket();
        bucket.upload(ORDERS, "shop/orders", file -> true);
        proxy = new CountingProxy(Bucket.serverPort());
        cluster = LocalCluster.start(new Installation(
                Installation.of(Flink.LIB).lib(), List.of(Flink.optional(plugin)), Bucket.flinkSettings(proxy.port())));
    }

    @AfterEach
    void freeTheCluster() throws Exception {
        ClusterCleanup.end(cluster);
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void stop() {
        IOUtils.closeAllQuietly(cluster, proxy, bucket);
    }

    private static String catalog() {
        return "CREATE CATALOG lake WITH ('type' = 'delta', 'warehouse' = 's3://%s', 'allow-outside-paths' = 'true');\nUSE CATALOG lake;\n"
                .formatted(bucket.name());
    }

    private static List<Request> about(List<Request> requests, String pattern) {
        return requests.stream()
                .filter(request -> request.path().matches(pattern))
                .toList();
    }

    /** A shallow clone has a log of its own, which names the files of its origin as Spark spells them. */
    @Test
    void aCatalogReadsTablesAndShallowClones() throws Exception {
        bucket.upload(TABLES.resolve("spark-partition-strings"), "clones/odd names", file -> true);
        for (int version = 0; version <= 2; version++) {
            String name = "_delta_log/%020d.json".formatted(version);
            String commit = Files.readString(ORDERS.resolve(name))
                    .replace("\"path\":\"", "\"path\":\"s3a://" + bucket.name() + "/shop/orders/");
            bucket.put("clones/orders/" + name, commit.getBytes(UTF_8));
        }

        assertThat(Flink.rows(
                        cluster,
                        BATCH
                                + catalog()
                                + """
                SHOW TABLES IN clones;
                SHOW PARTITIONS shop.orders PARTITION (`day` = '2026-03-02');
                SELECT MAX(version) FROM shop.`orders$history`;
                SELECT SUM(total) FROM shop.orders;
                SELECT SUM(order_id) FROM clones.orders;
                SELECT COUNT(*) > 20, COUNT(*) = COUNT(a.id), COUNT(*) = COUNT(b.id)
                FROM clones.`odd names` a FULL JOIN delta.`%s` b ON a.id = b.id;
                """.formatted(TABLES.resolve("spark-partition-strings")
                                        .toAbsolutePath())))
                .containsExactly("odd names", "orders", "day=2026-03-02", "3", "501.25", "78", "TRUE, TRUE, TRUE");
    }

    @Test
    void gettingStartedGivesWhatItSays() throws Exception {
        DocumentedSql page = DocumentedSql.of(DocumentedSql.ON_S3);

        assertThat(Flink.rows(cluster, page.script().replace("s3://lake", "s3://" + bucket.name())))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(page.rows());
    }

    @Test
    void aScanMakesFewRequests(@TempDir Path folder) throws Exception {
        WideTable.write(folder);
        bucket.upload(folder, "big/wide", file -> true);
        proxy.take();

        assertThat(Flink.rows(cluster, BATCH + catalog() + """
                SELECT SUM(a + b + c) FROM big.wide /*+ OPTIONS('scan.parallelism' = '1') */;
                SELECT MAX(total) FROM shop.orders WHERE order_id > 0;
                """)).hasSize(2).startsWith("7200300000");

        List<Request> requests = proxy.take();
        // One request is for the footer. Each row group takes one for a and b together, and one for c.
        assertThat(about(requests, ".*/wide.parquet"))
                .hasSize(1 + 2 * WideTable.ROW_GROUPS)
                .allMatch(request -> request.method().equals("GET"))
                .allSatisfy(request -> assertThat(length(request.range())).isLessThan(700_000));
        // Three small files, and two deletion vectors.
        assertThat(about(requests, ".*/orders/.*(part-|deletion_vector).*"))
                .extracting(Request::method)
                .hasSize(5)
                .containsOnly("GET");
    }

    /** Presto's plugin has no way to open a file without asking for its status. */
    @Test
    void planningThroughHadoopsPluginTakesSixRequests() throws Exception {
        Assumptions.assumeTrue(plugin.endsWith("hadoop"));
        String script = Flink.SCRIPTED + BATCH + """
            CREATE TABLE t (order_id BIGINT) WITH ('connector' = 'delta', 'path' = 's3://%s/shop/orders');
            EXPLAIN SELECT order_id FROM t;
            """.formatted(bucket.name());
        proxy.take();

        assertThat(cluster.sql(script, line -> {}).succeeded()).isTrue();

        assertThat(about(proxy.take(), ".*shop.*"))
                .map(request -> request.method() + " "
                        + request.path().replaceFirst(".*\\?.*", "listing").replaceFirst(".*/0*", ""))
                .containsExactlyInAnyOrder(
                        "GET _last_checkpoint",
                        "GET listing",
                        "GET 3.crc",
                        "HEAD 4.json",
                        "HEAD 3.json",
                        "HEAD 4.json");
    }

    private static long length(String range) {
        String[] ends = range.split("-", -1);
        return Long.parseLong(ends[1]) - Long.parseLong(ends[0]) + 1;
    }

    @Test
    void aStreamFollowsCommitsAndListsOnlyTheEndOfTheLogWhileIdle() throws Exception {
        bucket.upload(ORDERS, "growing/orders", file -> !file.matches("_delta_log/(.*[23]\\..*|_last.*)"));
        String script = Flink.SCRIPTED + catalog() + """
                SELECT order_id FROM growing.orders
                /*+ OPTIONS('scan.on-change' = 'changelog', 'scan.poll-interval' = '50 ms', 'scan.ending-version' = '3') */;
                """;
        CountDownLatch snapshot = new CountDownLatch(8);
        FutureTask<LocalCluster.Outcome> stream = new FutureTask<>(() -> cluster.sql(script, line -> {
            if (line.startsWith("| +I")) {
                snapshot.countDown();
            }
        }));
        new Thread(stream).start();
        while (!snapshot.await(100, TimeUnit.MILLISECONDS)) {
            assertThat(stream.isDone() ? stream.get().output() : "").isEmpty();
        }

        proxy.take();
        List<Request> idle = new ArrayList<>();
        while (about(idle, ".*2\\.json").size() < 30) {
            Thread.sleep(50);
            idle.addAll(proxy.take());
        }
        bucket.upload(ORDERS, "growing/orders", file -> file.matches("_delta_log/.*[23]\\.json"));

        assertThat(Tableau.rows(stream.get().output()))
                .hasSize(14)
                .contains("+I, 12", "-D, 3")
                .containsSubsequence("+I, 10", "-D, 10");
        assertThat(about(idle, LOG_LISTING))
                .isNotEmpty()
                .allMatch(request -> request.path().contains("marker="));
    }

    /** The first page of the listing ends before the commit that shows the gap. */
    @Test
    void theLogIsListedFromItsCheckpointToItsEnd() throws Exception {
        bucket.upload(ORDERS, "long/orders", file -> true);
        String query = BATCH + catalog() + "SELECT COUNT(*) FROM `long`.orders;\n";
        proxy.take();

        assertThat(Flink.rows(cluster, query)).containsExactly("10");
        // Flink's test of whether the log is a folder asks for one or two keys.
        assertThat(about(proxy.take(), "(?!.*max-keys=[12]\\b)" + LOG_LISTING))
                .isNotEmpty()
                .allMatch(request -> request.path().contains("marker="));

        for (int stray = 0; stray < 1000; stray++) {
            bucket.put("long/orders/_delta_log/%020d.%d.tmp".formatted(3, stray), new byte[1]);
        }
        bucket.put("long/orders/_delta_log/%020d.json".formatted(40), "{\"commitInfo\":{}}".getBytes(UTF_8));
        assertThat(cluster.sql(Flink.SCRIPTED + query, line -> {}).output()).contains("versions 4 to 39 are missing");
    }

    @Test
    void aMissingFileIsNamed() throws Exception {
        bucket.upload(ORDERS, "vacuumed/orders", file -> !file.startsWith("Pd/"));

        LocalCluster.Outcome outcome =
                cluster.sql(Flink.SCRIPTED + BATCH + catalog() + "SELECT * FROM vacuumed.orders;\n", line -> {});

        assertThat(outcome.output())
                .contains("Cannot read the Delta table at s3://", "Pd/part-00000", "is missing", "VACUUM");
    }
}
