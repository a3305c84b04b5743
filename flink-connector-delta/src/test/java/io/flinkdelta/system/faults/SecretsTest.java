package io.flinkdelta.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.testing.FaultyStore;
import io.flinkdelta.testing.FaultyStore.Fault;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.flink.util.ExceptionUtils;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Credentials stay out of all that is shown. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class SecretsTest {
    private static final String SECRET = "hunter2";

    @TempDir
    Path folder;

    private final StringWriter log = new StringWriter();
    private FaultyStore store;
    private TestTable table;
    private String warehouse;

    @BeforeEach
    void captureTheLog() throws IOException {
        table = TestTable.create(folder.resolve("t"));
        table.commit(table.addIds("a.parquet", 0, 2));
        store = new FaultyStore(folder);
        warehouse = store.uri().replace("://", "://me:" + SECRET + "@");

        LoggerContext logging = LoggerContext.getContext(false);
        WriterAppender appender =
                WriterAppender.newBuilder().setName("captured").setTarget(log).build();
        appender.start();
        LoggerConfig root = logging.getConfiguration().getRootLogger();
        Set.copyOf(root.getAppenders().keySet()).forEach(root::removeAppender);
        root.addAppender(appender, null, null);
        Configurator.setRootLevel(Level.INFO);
        Configurator.setLevel("io.flinkdelta", Level.DEBUG);
    }

    @AfterEach
    void checkTheLog() {
        LoggerContext.getContext(false).reconfigure();
        store.close();
        assertThat(log.toString().lines().filter(line -> line.contains(SECRET))).isEmpty();
    }

    private static void assertFailsDiscreetly(ThrowingCallable query, String problem) {
        assertThat(ExceptionUtils.stringifyException(catchThrowable(query)))
                .contains(problem)
                .doesNotContain(SECRET);
    }

    private Sql declare(String columns, String... options) {
        return Sql.batch().declare(warehouse + "/t", columns, options);
    }

    @Test
    void inAQueryThatWorks() {
        Sql sql = declare("id BIGINT, f STRING METADATA FROM 'file.path' VIRTUAL", "unitycatalog.token=" + SECRET)
                .catalog(warehouse, "'table-default.unitycatalog.token' = '" + SECRET + "'");
        for (String query : List.of(
                "SELECT f FROM t",
                "EXPLAIN JSON_EXECUTION_PLAN SELECT * FROM t",
                "EXPLAIN JSON_EXECUTION_PLAN SELECT * FROM lake.`default`.t",
                "EXPLAIN JSON_EXECUTION_PLAN SELECT * FROM lake.`default`.`t$files`",
                "SHOW CREATE TABLE lake.`default`.t",
                "SHOW CREATE TABLE lake.`default`.`t$files`",
                "SELECT id FROM lake.`default`.t",
                "SELECT path FROM lake.`default`.`t$files`",
                "SELECT location FROM lake.`default`.`t$details`")) {
            assertThat(sql.query(query)).as(query).isNotEmpty().noneMatch(row -> row.contains(SECRET));
        }
        assertThat(log.toString()).contains("Planned version 1 of the Delta table at " + store.uri());
    }

    @Test
    void inErrorsOfPlanning() {
        assertFailsDiscreetly(() -> declare("nothing INT").query("SELECT * FROM t"), "no column `nothing`");
        assertFailsDiscreetly(
                () -> declare("id BIGINT, v BIGINT METADATA FROM 'commit-version'", "scan.version=x")
                        .query("SELECT * FROM t"),
                "must be a version");
        assertFailsDiscreetly(
                () -> Sql.batch()
                        .declare(table.root(), "id BIGINT", "fs.azure.account.key=" + SECRET)
                        .query("SELECT * FROM t"),
                "has no option");
        assertFailsDiscreetly(() -> Sql.batch().catalog(warehouse + "/none"), "no folder");
        assertFailsDiscreetly(() -> Sql.batch().catalog(warehouse, "'table-default.what' = 'x'"), "has no option");
        assertFailsDiscreetly(
                () -> Sql.batch().catalog(warehouse).run("INSERT INTO lake.`default`.t VALUES (1)"), "read-only");
    }

    @Test
    void inAnySpellingOfAPath() {
        assertFailsDiscreetly(
                () -> Sql.batch()
                        .declare(store.uri() + "/t?sig=" + SECRET, "id BIGINT")
                        .query("SELECT * FROM t"),
                "no _delta_log");
        assertFailsDiscreetly(
                () -> Sql.batch()
                        .declare(warehouse.replace(SECRET, "a/" + SECRET), "id BIGINT")
                        .query("SELECT * FROM t"),
                "has a slash");
        assertFailsDiscreetly(
                () -> Sql.batch()
                        .declare(warehouse.replace("faulty", "unknown"), "id BIGINT")
                        .query("SELECT * FROM t"),
                "not a path that Flink can open");
    }

    @ParameterizedTest
    @CsvSource({"list, FAIL", "read a.parquet, CRASH"})
    void inErrorsOfTheStorage(String failing, Fault fault) {
        store.follow((number, operation) -> operation.startsWith(failing) ? fault : Fault.NONE);

        assertFailsDiscreetly(
                () -> declare("id BIGINT").query("SELECT * FROM t"),
                fault == Fault.FAIL ? "Connection reset" : "has crashed");
        assertThat(log.toString()).contains("Asking again");
    }

    @Test
    void inAnOutageWhileACatalogIsCreated() {
        store.follow((number, operation) -> Fault.FAIL);

        assertFailsDiscreetly(() -> Sql.batch().catalog(warehouse), "Connection reset");
    }

    @Test
    void inAPathOfTheLog() throws IOException {
        table.commit(TestTable.add(warehouse + "/gone.parquet", 100, "'partitionValues':{}"));

        assertFailsDiscreetly(
                () -> Sql.batch().declare(table.root(), "id BIGINT").query("SELECT * FROM t"),
                "gone.parquet of version 2 is missing");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"hdfs://node:8020/lake/t@v3", "abfss://box@account.example/t", "s3://lake/a:b@c", "/what?/t"})
    void otherPathsAreShownWhole(String path) {
        assertThat(Secrets.redact(path)).isEqualTo(path);
    }
}
