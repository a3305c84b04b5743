package io.flinkdelta.e2e;

import static io.flinkdelta.e2e.Session.shown;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.e2e.MockServer.Response;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.flink.util.ExceptionUtils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finds tables in the real Hive Metastore and in moto's Glue, as Spark, Trino and Athena register them. */
@Timeout(180)
@Tag("slow")
@EnabledIfEnvironmentVariable(named = MetastoreTest.GLUE_PORT_VARIABLE, matches = "\\d+")
@EnabledIfEnvironmentVariable(named = "TEST_HIVE_PORT", matches = "\\d+")
class MetastoreTest {
    static final String GLUE_PORT_VARIABLE = "TEST_GLUE_PORT";

    private static final String SEQUENCE_FILE = "org.apache.hadoop.mapred.SequenceFileInputFormat";
    private static final String PROVIDER = "spark.sql.sources.provider";

    private static LocalCluster cluster;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws Exception {
        cluster = LocalCluster.start(Installation.of(Flink.LIB));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static Session session(String metastore, String uri, String... options) {
        String login = metastore.equals("hive")
                ? ""
                : ", 'glue.region' = 'eu-west-1', 'glue.access-key' = 'test-key', 'glue.secret-key' = 'test-secret'";
        return Session.batch(cluster)
                .run("CREATE CATALOG lake WITH ('type' = 'delta', 'metastore' = '%s', 'uri' = '%s'%s%s)"
                        .formatted(
                                metastore,
                                uri,
                                login,
                                Stream.of(options).map(option -> ", " + option).collect(joining())));
    }

    private static String uri(String metastore, int port) {
        return (metastore.equals("hive") ? "thrift" : "http") + "://127.0.0.1:" + port;
    }

    private void register(Registrar registrar, String name, String path) throws Exception {
        registrar.register(
                name,
                "EXTERNAL_TABLE",
                "file:" + folder + "/" + name + "-__PLACEHOLDER__",
                SEQUENCE_FILE,
                Map.of("path", path),
                Map.of(PROVIDER, "delta", "EXTERNAL", "TRUE", "comment", "Made by Spark"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hive", "glue"})
    void itFindsDeltaTablesAndNamesOtherFormats(String metastore) throws Exception {
        Registrar registrar = new Registrar(metastore);
        String local = "file:" + KernelRows.HISTORY;
        String empty = "file:" + folder;
        try (Bucket bucket = new Bucket()) {
            bucket.upload(KernelRows.HISTORY, "100% items", file -> true);
            register(registrar, "spark", "s3a://" + bucket.name() + "/100% items");
        }
        registrar.register(
                "trino",
                "EXTERNAL_TABLE",
                local,
                SEQUENCE_FILE,
                Map.of("path", local),
                Map.of(PROVIDER, "DELTA", "EXTERNAL", "TRUE"));
        registrar.register(
                "athena",
                "EXTERNAL_TABLE",
                local + "/",
                SEQUENCE_FILE,
                Map.of(),
                Map.of("table_type", "DELTA", "EXTERNAL", "TRUE"));
        registrar.register(
                "iceberg",
                "EXTERNAL_TABLE",
                empty,
                SEQUENCE_FILE,
                Map.of(),
                Map.of("table_type", "ICEBERG", "EXTERNAL", "TRUE"));
        registrar.register(
                "parquet",
                "EXTERNAL_TABLE",
                empty,
                "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
                Map.of(),
                Map.of("EXTERNAL", "TRUE"));
        registrar.register("view", "VIRTUAL_VIEW", empty, "", Map.of(), Map.of());
        Session sql = session(
                        metastore,
                        uri(metastore, registrar.port()),
                        Bucket.options(Bucket.serverPort()),
                        "'default-database' = '" + registrar.database() + "'")
                .run("USE CATALOG lake");

        assertThat(sql.rows("SHOW DATABASES")).contains(registrar.database());
        assertThat(sql.environment()
                        .getCatalog("lake")
                        .orElseThrow()
                        .getDatabase(registrar.database())
                        .getComment())
                .isEqualTo("What we sell");
        assertThat(sql.rows("SHOW TABLES")).containsExactly("athena", "spark", "trino");
        assertThat(sql.rows("SHOW CREATE TABLE spark").get(0))
                .contains("`n` BIGINT", "COMMENT 'Made by Spark'")
                .doesNotContain("`col`", Bucket.SECRET);
        assertThat(sql.rows("SELECT * FROM Spark INTERSECT ALL SELECT * FROM trino INTERSECT ALL SELECT * FROM athena"))
                .containsExactlyInAnyOrderElementsOf(KernelRows.of(KernelRows.HISTORY, 29));
        assertThat(sql.rows("SELECT version FROM `spark@v3$details`")).containsExactly("3");
        for (String format : List.of("iceberg", "parquet", "view")) {
            assertThat(shown(sql.failure("SELECT * FROM `" + format + "`")))
                    .contains(registrar.database() + "." + format, "its format is " + format + ".");
        }
        assertThat(shown(sql.failure("SELECT * FROM absent"))).contains("Object 'absent' not found");
        assertThat(shown(sql.failure("SELECT * FROM spark /*+ OPTIONS('path' = '" + local + "') */")))
                .contains("does not have this table at", "'allow-outside-paths'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hive", "glue"})
    void aNameThatIsRegisteredAgainStandsForTheNewTable(String metastore) throws Exception {
        Registrar registrar = new Registrar(metastore);
        register(registrar, "t", "file:" + KernelRows.HISTORY);
        Session sql = session(metastore, uri(metastore, registrar.port()));
        String describe = "DESCRIBE lake." + registrar.database() + ".t";

        assertThat(sql.rows(describe).get(0)).startsWith("id,");
        registrar.drop("t");
        register(registrar, "t", Flink.EXAMPLES.resolve("orders").toString());
        assertThat(sql.rows(describe).get(0)).startsWith("order_id,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hive", "glue"})
    void aServerThatIsSilentWrongOrDownIsExplained(String metastore) throws Exception {
        String[] quick = {"'metastore.request-timeout' = '2 s'", "'table-default.storage.max-retries' = '0'"};
        int port;
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = silent.getLocalPort();
            assertFails(() -> session(metastore, uri(metastore, port), quick), "has not answered in 2 s");
        }
        assertFails(() -> session(metastore, uri(metastore, port), quick), "cannot be reached");
        assertFails(
                () -> session(metastore, uri(metastore, Bucket.serverPort()), quick),
                metastore.equals("hive") ? "'uri'" : "Check the region, the endpoint");
    }

    private static void assertFails(ThrowingCallable statement, String problem) {
        Throwable failure = catchThrowable(statement);
        assertThat(shown(failure)).contains("'lake'", "127.0.0.1", problem);
        assertThat(ExceptionUtils.stringifyException(failure)).doesNotContain("test-secret");
    }

    @Test
    void theManualsPageGivesWhatItSays() throws Exception {
        Registrar hive = new Registrar("hive");
        Registrar glue = new Registrar("glue");
        for (Registrar registrar : List.of(hive, glue)) {
            register(registrar, "orders", "file:" + Flink.EXAMPLES.resolve("orders"));
        }

        DocumentedSql.of("docs/metastores.md")
                .check(
                        Session.batch(cluster),
                        Map.of(
                                "metastore.example.com:9083", "127.0.0.1:" + hive.port(),
                                "'eu-west-1'",
                                        "'eu-west-1', 'uri' = '%s', 'glue.access-key' = 'test-key', 'glue.secret-key' = 'test-secret'"
                                                .formatted(uri("glue", glue.port())),
                                "hms.shop", "hms." + hive.database(),
                                "glue.shop", "glue." + glue.database()));
    }

    @Test
    void hiveIsAskedAtItsNextAddressAndForManyTables() throws Exception {
        Registrar registrar = new Registrar("hive");
        for (int i = 0; i <= 100; i++) {
            register(registrar, "t" + i, "file:/unread");
        }
        Session sql = session(
                "hive",
                "thrift://127.0.0.1:1, 127.0.0.1:" + registrar.port(),
                "'table-default.storage.max-retries' = '0'");

        assertThat(sql.rows("SHOW TABLES IN lake." + registrar.database())).hasSize(101);
    }

    /** Moto neither pages nor throttles nor denies, so a mock does. */
    @Test
    void glueIsPagedThrottledAndDenied() throws Exception {
        AtomicInteger requests = new AtomicInteger();
        try (MockServer glue = new MockServer(request -> {
            if (requests.incrementAndGet() % 2 == 1) {
                return new Response(400, "{\"__type\": \"com.amazonaws#ThrottlingException\"}");
            } else if (request.headers().getFirst("X-Amz-Target").equals("AWSGlue.GetTables")) {
                return new Response(
                        400,
                        "{\"__type\": \"AccessDeniedException\", \"Message\": \"Not for "
                                + UnityServer.JSON
                                        .readTree(request.body())
                                        .path("CatalogId")
                                        .asText() + "\"}");
            }
            return new Response(
                    200,
                    request.body().contains("page 2")
                            ? "{\"DatabaseList\": [{\"Name\": \"b\"}]}"
                            : "{\"DatabaseList\": [{\"Name\": \"a\"}], \"NextToken\": \"page 2\"}");
        })) {
            Session sql = session(
                    "glue",
                    glue.uri(),
                    "'glue.catalog-id' = '123456789012'",
                    "'table-default.storage.max-retries' = '0'");

            assertThat(sql.rows("SHOW DATABASES IN lake")).containsExactly("a", "b");
            assertFails(
                    () -> sql.rows("SHOW TABLES IN lake.a"),
                    "AccessDeniedException Not for 123456789012. Check the region, the endpoint and the credentials, and that those allow glue:GetTables");
        }
    }
}
