package io.flinkdelta.e2e;

import static io.flinkdelta.e2e.Session.shown;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.e2e.MockServer.Response;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.flink.util.ExceptionUtils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads tables of the real Unity Catalog server from MinIO. Delta Kernel gives the expected rows. */
@EnabledIfEnvironmentVariable(named = UnityServer.PORT_VARIABLE, matches = "\\d+")
class UnityTest extends UnityTestBase {
    private static final String ITEMS = "SELECT * FROM uc.shop.items";

    private Session batch(String... options) {
        return Session.batch(cluster).run(catalog(options.length == 0 ? new String[] {asAdmin()} : options));
    }

    private String externalItems(String name, String folder) throws Exception {
        unity.bucket().upload(KernelRows.HISTORY, folder, file -> true);
        String location = "s3://" + unity.bucket().name() + "/" + folder.replace(" ", "%20");
        unity.createExternal(name, "DELTA", location);
        return location;
    }

    @Test
    void theManualsPageGivesWhatItSays() throws Exception {
        new ManagedTable(unity, "orders", Flink.EXAMPLES.resolve("orders")).ratify(3);

        DocumentedSql.of("docs/unity-catalog.md")
                .check(
                        Session.batch(cluster),
                        Map.of(
                                "https://unity.example.com",
                                proxy.uri(),
                                "'main",
                                "'" + unity.catalog(),
                                "my-token",
                                unity.adminToken()));
    }

    @Test
    void itListsSchemasAndDeltaTablesPageByPage() throws Exception {
        items(0, 1);
        externalItems("old", "external/old items");
        unity.createExternal("exports", "CSV", "s3://" + unity.bucket().name() + "/exports");
        unity.call("POST", UnityServer.API + "/schemas", Map.of("name", "staff", "catalog_name", unity.catalog()));
        proxy.answerWith(request ->
                forward(request.path().contains("catalog_name=") ? request.withQuery("&max_results=1") : request));
        Session sql = batch().run("USE CATALOG uc");

        assertThat(sql.rows("SHOW DATABASES")).containsExactly("shop", "staff");
        assertThat(sql.rows("SHOW TABLES IN shop")).containsExactly("items", "old");
        assertThat(proxy.count("page_token=")).isGreaterThanOrEqualTo(3);
        assertThat(sql.environment()
                        .getCatalog("uc")
                        .orElseThrow()
                        .getDatabase("shop")
                        .getComment())
                .isEqualTo("What we sell");
        assertThat(sql.rows("SHOW CREATE TABLE shop.`old`").get(0))
                .contains("COMMENT 'Registered as old'", "`n` BIGINT", "PARTITIONED BY (`p`)");
        assertThat(sql.rows("SELECT * FROM shop.`old`")).containsExactlyInAnyOrderElementsOf(version(29));
        assertThat(shown(sql.failure("SELECT * FROM shop.exports")))
                .contains("'uc'", "shop.exports", "its format is CSV");
        assertThat(shown(sql.failure("SELECT * FROM shop.`../../catalogs`"))).contains("not found");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSnapshotHasWhatTheCatalogRatifiedAndNothingElse(boolean isOlderServer) throws Exception {
        ManagedTable table = items(12, 15);
        // A commit that lost, one that is not ratified yet, and two files in the log that the catalog overrules.
        table.stage(15, table.commit(29));
        table.stage(16, table.commit(16));
        table.putInLog(15, table.commit(29));
        table.putInLog(16, table.commit(16));
        proxy.answerWith(isOlderServer ? UnityTestBase::forwardToOlderServer : UnityTestBase::forward);
        String login = token(UnityServer.token(unity.createReader("items"), Duration.ofHours(1)));
        Session sql = isOlderServer
                ? batch(login, "'s3.endpoint' = 'http://127.0.0.1:" + Bucket.serverPort() + "'")
                : batch(login);

        assertThat(sql.rows(ITEMS)).containsExactlyInAnyOrderElementsOf(version(15));
        assertThat(sql.rows("SELECT MAX(version), COUNT(*) FROM uc.shop.`items$history`"))
                .containsExactly("15, 16");
        assertThat(shown(sql.failure("SELECT * FROM uc.shop.`items@v16`")))
                .contains("Version 16 does not exist", "from 0 to 15");
        assertThat(proxy.count("/delta/preview/commits") > 0).isEqualTo(isOlderServer);
    }

    @Test
    void timeTravelSystemTablesAndCopiesSeeUnpublishedCommits() throws Exception {
        ManagedTable table = items(2, 7);
        Session sql = batch().run(
                        "CREATE TABLE copied (doubled AS n * 2) LIKE uc.shop.items",
                        "CREATE TEMPORARY TABLE copied_too LIKE copied");

        assertThat(sql.rows("SELECT * FROM uc.shop.`items@v4`")).containsExactlyInAnyOrderElementsOf(version(4));
        assertThat(batch().run("USE uc.shop")
                        .rows("SELECT * FROM items FOR SYSTEM_TIME AS OF TIMESTAMP '2026-03-01 00:05:30'"))
                .containsExactlyInAnyOrderElementsOf(version(5));
        assertThat(sql.rows("SELECT id, p, n FROM copied_too /*+ OPTIONS('versionAsOf' = '6') */"))
                .containsExactlyInAnyOrderElementsOf(version(6));
        assertThat(
                        sql.rows(
                                "SELECT location, version, commit_time, (SELECT SUM(num_rows) FROM uc.shop.`items$files`) FROM uc.shop.`items$details`"))
                .containsExactly(table.location() + ", 7, 2026-03-01T00:07:00Z, "
                        + version(7).size());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChangelogFollowsTheCatalogUntilTheTableIsDropped(boolean isOlderServer) throws Exception {
        ManagedTable table = items(0, 2);
        proxy.answerWith(isOlderServer ? UnityTestBase::forwardToOlderServer : UnityTestBase::forward);
        Iterator<String> changes = Session.streaming(cluster)
                .run(catalog(asAdmin(), "'s3.endpoint' = 'http://127.0.0.1:" + Bucket.serverPort() + "'"))
                .start(ITEMS + " /*+ OPTIONS('scan.on-change' = 'changelog', 'scan.poll-interval' = '100 ms') */");
        List<String> rows = new ArrayList<>();

        for (long version : List.of(2, 10, 20, 29)) {
            table.ratify(version);
            awaitVersion(changes, rows, version);
            table.publish();
        }
        table.drop();

        assertThat(shown(catchThrowable(changes::next)))
                .contains(unity.catalog() + ".shop.items", "dropped or renamed");
    }

    @Test
    void aStreamFailsWhenItsTableIsReplaced() throws Exception {
        ManagedTable table = items(0, 2);
        Iterator<String> changes =
                Session.streaming(cluster).run(catalog(asAdmin())).start(ITEMS);
        awaitVersion(changes, new ArrayList<>(), 2);

        // The stream's next poll waits, so that it finds the new table and not the gap before it.
        CountDownLatch replaced = new CountDownLatch(1);
        CountDownLatch polled = new CountDownLatch(1);
        proxy.answerWith(request -> {
            polled.countDown();
            replaced.await();
            return forward(request);
        });
        polled.await();
        table.drop();
        items(0, 5);
        replaced.countDown();

        assertThat(shown(catchThrowable(changes::next))).contains("shop.items", "dropped and created again");
    }

    @Test
    void aLookupReloadsAnUnpublishedCommit() throws Exception {
        ManagedTable table = items(0, 1);
        String added = version(2).stream()
                .filter(Predicate.not(version(1)::contains))
                .findFirst()
                .orElseThrow();
        String id = added.substring(0, added.indexOf(','));
        Iterator<String> joined =
                Session.streaming(cluster).run(catalog(asAdmin()), """
                        CREATE TABLE probes (id BIGINT, seen AS PROCTIME())
                        WITH ('connector' = 'datagen', 'rows-per-second' = '10', 'fields.id.min' = '0', 'fields.id.max' = '1')""").start("""
                        SELECT i.* FROM probes LEFT JOIN uc.shop.items /*+ OPTIONS('lookup.full-cache.periodic-reload.interval' = '200 ms') */
                        FOR SYSTEM_TIME AS OF seen AS i ON probes.id / 2 + %s = i.id""".formatted(id));

        String row = joined.next();
        assertThat(row).isEqualTo("+I null, null, null");
        table.ratify(2);
        while (row.startsWith("+I null")) {
            row = joined.next();
        }
        assertThat(row).isEqualTo("+I " + added);
    }

    @Test
    void theDdlOfDeltasSinkReadsTheTable() throws Exception {
        items(0, 3);
        String name = unity.catalog();
        Session sql = Session.batch(cluster)
                .run(
                        """
                CREATE TABLE named (id BIGINT, p STRING, n BIGINT) WITH ('connector' = 'delta', 'table_name' = 'shop.items', 'partitions' = 'p',
                  'unitycatalog.name' = '%s', 'unitycatalog.endpoint' = '%s/', 'unitycatalog.token' = 'Bearer %s ')""".formatted(name, proxy.uri(), unity.adminToken()),
                        "CREATE CATALOG " + name + " WITH ('type' = 'generic_in_memory', 'default-database' = 'shop')",
                        """
                CREATE TABLE %s.shop.items (id BIGINT, p STRING, n BIGINT)
                WITH ('connector' = 'delta', 'endpoint' = '%s/api/2.1/unity-catalog', 'token' = '%s')""".formatted(name, proxy.uri(), unity.adminToken()));

        assertThat(sql.rows("SELECT * FROM named INTERSECT ALL SELECT * FROM " + name + ".shop.items"))
                .containsExactlyInAnyOrderElementsOf(version(3));
    }

    @Test
    void aManagedTableIsRefusedByPathEvenAfterItWasReadThroughTheCatalog() throws Exception {
        ManagedTable table = items(2, 2);
        Session sql = batch(asAdmin(), "'credentials.source' = 'ambient'", Bucket.options(Bucket.serverPort()))
                .run("CREATE TABLE t (id BIGINT) WITH ('connector' = 'delta', 'path' = '%s', %s)"
                        .formatted(table.location(), Bucket.options(Bucket.serverPort())));

        assertThat(sql.rows(ITEMS)).containsExactlyInAnyOrderElementsOf(version(2));
        assertThat(proxy.count("credentials")).isZero();
        assertThat(shown(sql.failure("SELECT * FROM t"))).contains("is managed by a catalog", "'metastore' = 'unity'");
    }

    /** The origin's folder {@code t1} looks like a writer's random prefix, so the first guess at its root is refused. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aShallowCloneNeedsThePrivilegeForItsOrigin(boolean isOriginManaged) throws Exception {
        String origin = isOriginManaged ? items(0, 0).location() : externalItems("items", "external/t1");
        for (int version = 0; version <= 3; version++) {
            String name = "_delta_log/%020d.json".formatted(version);
            String commit = Files.readString(KernelRows.HISTORY.resolve(name))
                    .replace("\"path\":\"", "\"path\":\"" + origin + "/");
            unity.bucket().put("clone/" + name, commit.getBytes(UTF_8));
        }
        unity.createExternal("cloned", "DELTA", "s3://" + unity.bucket().name() + "/clone");
        String query = "SELECT * FROM uc.shop.cloned";

        assertThat(batch(token(UnityServer.token(unity.createReader("cloned", "items"), Duration.ofHours(1))))
                        .rows(query))
                .containsExactlyInAnyOrderElementsOf(version(3));
        assertThat(proxy.count("/temporary-")).isEqualTo(isOriginManaged ? 1 : 2);
        assertThat(shown(batch(token(UnityServer.token(unity.createReader("cloned"), Duration.ofHours(1))))
                        .failure(query)))
                .contains("HTTP 403", origin, "shop.cloned", "SELECT");
    }

    /** The server vends fixed values for these stores. The proxy puts a real signature for Azurite in their place. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @EnabledIfEnvironmentVariable(named = AzureContainer.PORT_VARIABLE, matches = "\\d+")
    void itReadsAzureAndGoogleCloudStorage(boolean isOlderServer) throws Exception {
        AzureContainer azure = new AzureContainer();
        MockGcs gcs = new MockGcs("testing://made-up-token");
        FolderFiles.copy(KernelRows.HISTORY, "items", azure::put);
        FolderFiles.copy(KernelRows.HISTORY, unity.catalog(), gcs::put);
        unity.createExternal("on_azure", "DELTA", azure.location() + "/items");
        unity.createExternal("on_gcs", "DELTA", "gs://lake/" + unity.catalog());
        String signature = AzureContainer.signature("rl", Duration.ofHours(1));
        proxy.answerWith(request -> (isOlderServer ? forwardToOlderServer(request) : forward(request))
                .replace("made/up/signature", signature));

        try (MockServer google = new MockServer(gcs)) {
            Session sql = batch(
                    asAdmin(),
                    "'azure.endpoint' = '" + AzureContainer.endpoint() + "'",
                    "'gcs.endpoint' = '" + google.uri() + "'");
            assertThat(sql.rows("SELECT * FROM uc.shop.on_azure INTERSECT ALL SELECT * FROM uc.shop.on_gcs"))
                    .containsExactlyInAnyOrderElementsOf(version(29));
        }
    }

    /** The open-source server has no policies, so the proxy adds the fields that Databricks documents. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "table_type" | "row_filter":{"function_name":"f"}              | a row filter
            "table_type" | "effective_row_filters":[{"function_name":"f"}] | a row filter
            "type_text"  | "mask":{"function_name":"f"}                    | a mask on the column `id`
            """)
    void aTableWithAPolicyIsRefused(String nextField, String policy, String message) throws Exception {
        items(0, 1);
        proxy.answerWith(request -> forward(request).replace(nextField, policy + ",$0"));
        Session sql = batch(asAdmin(), "'credentials.source' = 'ambient'", Bucket.options(Bucket.serverPort()));

        assertThat(shown(sql.failure(ITEMS))).contains("shop.items", message);
        assertThat(shown(sql.failure("SELECT * FROM uc.shop.`items$files`"))).contains(message);
    }

    @Test
    void aHintCannotLeadElsewhere() throws Exception {
        items(0, 1);
        Session sql = batch().run("CREATE TEMPORARY TABLE moved WITH ('uri' = 'http://127.0.0.1:%d') LIKE uc.shop.items"
                .formatted(UnityServer.port()));

        assertThat(shown(sql.failure(ITEMS + " /*+ OPTIONS('uri' = 'http://127.0.0.1:1') */")))
                .contains("[uri]", "differ from its catalog's");
        assertThat(shown(sql.failure(ITEMS + " /*+ OPTIONS('unity.table' = 'other.shop.items') */")))
                .contains("is not in the catalog");
        assertThat(shown(sql.failure(ITEMS + " /*+ OPTIONS('path' = '/tmp') */")))
                .contains("'path'", "'unity.table'");
        assertThat(shown(sql.failure("SELECT * FROM moved"))).contains("No token was sent");
    }

    private void assertFails(ThrowingCallable statement, String... parts) {
        Throwable failure = catchThrowable(statement);
        assertThat(shown(failure)).contains(parts);
        assertThat(ExceptionUtils.stringifyException(failure)).doesNotContainPattern(TOKEN);
    }

    @Test
    void aBadLoginIsExplained() throws Exception {
        items(0, 1);
        String expired = UnityServer.token("admin", Duration.ofHours(-1));
        String stranger = UnityServer.token(unity.createReader(), Duration.ofHours(1));

        assertFails(() -> batch(token(expired)), "'uc'", proxy.uri(), "HTTP 401", "wrong or has expired");
        assertFails(() -> batch("'default-database' = 'shop'"), "'uc'", "No token was sent", "delta.secrets");
        assertFails(() -> batch(token(stranger)).rows(ITEMS), "'uc'", "shop.items", "HTTP 403", "SELECT");
        assertFails(() -> batch(asAdmin(), "'default-database' = 'none'"), "no database 'none'", "[shop]");
        proxy.answerWith(request ->
                new Response(401, "{\"message\": \"Bad " + request.headers().getFirst("Authorization") + "\"}"));
        assertFails(() -> batch(), "Bad Bearer ******");
    }

    @Test
    void aWrongOrFailingServerIsExplained() throws Exception {
        items(0, 1);
        Session sql =
                batch(asAdmin(), "'metastore.request-timeout' = '3 s'", "'table-default.storage.max-retries' = '0'");

        assertFails(
                () -> Session.batch(cluster).run(catalog(asAdmin()).replace(unity.catalog(), "absent")),
                "no catalog 'absent'",
                "'unity.catalog'");
        proxy.answerWith(request -> new Response(200, "<html>Sign in</html>"));
        assertFails(() -> sql.rows(ITEMS), "'uc'", "no JSON", "Check that 'uri'");
        proxy.answerWith(request -> new Response(404, "No healthy upstream"));
        assertFails(() -> sql.rows(ITEMS), "'uc'", "HTTP 404", "Check that 'uri'");
        proxy.answerWith(request -> new Response(403, "Blocked"));
        assertFails(() -> sql.rows(ITEMS), "'uc'", "HTTP 403", "Check that 'uri'");
        proxy.answerWith(request -> new CompletableFuture<Response>().get());
        assertFails(() -> sql.rows(ITEMS), "'uc'", "has not answered in 3 s", "'metastore.request-timeout'");
        proxy.close();
        assertFails(() -> sql.rows(ITEMS), "'uc'", proxy.uri(), "cannot be reached", "the server is running");
    }

    @Test
    void throttlingIsWaitedOutWithoutUsingUpTheRetries() throws Exception {
        items(0, 1);
        AtomicInteger refusals = new AtomicInteger();
        proxy.answerWith(request -> request.path().contains("/tables/") && refusals.incrementAndGet() <= 3
                ? new Response(429, "", refusals.get() == 1 ? Map.of("Retry-After", "1") : Map.of())
                : forward(request));

        assertThat(batch(asAdmin(), "'table-default.storage.max-retries' = '0'").rows(ITEMS))
                .containsExactlyInAnyOrderElementsOf(version(1));
    }
}
