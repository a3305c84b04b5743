package io.flinkdelta.flink.internals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.lineage.LineageDataset;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.ObjectPath;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The table is local, so its S3 keys are only checked. A query fails if the secret one is not found. */
@Tag("flink-internals")
@ExtendWith(SharedCluster.class)
class AttachedOptionsTest {
    private static final String SECRET = "hunter2";
    private static final String SINK = "CREATE TABLE sink (id BIGINT) WITH ('connector' = 'blackhole')";
    private static final String INSERT = "INSERT INTO sink SELECT id FROM t WHERE id > 0";

    @TempDir
    Path folder;

    @BeforeEach
    void createTable() throws IOException {
        TestTable table = TestTable.create(folder.resolve("t"));
        table.commit(table.addIds("f", 0, 2));
    }

    private Sql declared() {
        return declare(Sql.streaming());
    }

    private Sql declare(Sql session) {
        return session.declare(
                        folder.resolve("t"),
                        "id BIGINT",
                        "scan.mode=bounded",
                        "s3.access-key=id",
                        "s3.secret-key=" + SECRET)
                .run(SINK);
    }

    private Sql withCatalog() {
        return Sql.streaming()
                .catalog(
                        folder,
                        "'table-default.scan.mode' = 'bounded'",
                        "'s3.access-key' = 'id'",
                        "'s3.secret-key' = '" + SECRET + "'")
                .run(SINK);
    }

    private static void assertThatThePlanFindsTheSecret(Supplier<Sql> session, String insert) throws Exception {
        String plan = session.get().session().compilePlanSql(insert).asJsonString();

        assertThat(plan).contains("s3.access-key").doesNotContain(SECRET);
        session.get().session().executePlan(PlanReference.fromJsonString(plan)).await();
        Sql.streaming()
                .set("delta.secrets.id.s3.secret-key", SECRET)
                .session()
                .executePlan(PlanReference.fromJsonString(plan))
                .await();
        assertThat(catchThrowable(() -> Sql.streaming().session().executePlan(PlanReference.fromJsonString(plan))))
                .hasStackTraceContaining("needs 's3.secret-key'");
    }

    @Test
    void aPlanOfADeclaredTable() throws Exception {
        assertThatThePlanFindsTheSecret(this::declared, INSERT);
    }

    @Test
    void aPlanOfACatalogsTable() throws Exception {
        assertThatThePlanFindsTheSecret(this::withCatalog, INSERT.replace("FROM t", "FROM lake.`default`.t"));
    }

    @Test
    void aPlanOfACopyOfACatalogsTable() throws Exception {
        assertThatThePlanFindsTheSecret(() -> withCatalog().run("CREATE TABLE t LIKE lake.`default`.t"), INSERT);
    }

    @Test
    void lineageLosesTheSecretWhileTheDeclarationKeepsIt() throws Exception {
        StreamExecutionEnvironment job = StreamExecutionEnvironment.getExecutionEnvironment();
        StreamTableEnvironment session = StreamTableEnvironment.create(job);
        declare(new Sql(session));
        session.createStatementSet().addInsertSql(INSERT).attachAsDataStream();
        LineageDataset dataset = job.getStreamGraph()
                .getLineageGraph()
                .sources()
                .get(0)
                .datasets()
                .get(0);
        // The dataset's class is the planner's, which is not on the class path.
        CatalogBaseTable shown =
                (CatalogBaseTable) dataset.getClass().getMethod("table").invoke(dataset);

        assertThat(shown.getOptions()).containsKey("s3.access-key").doesNotContainValue(SECRET);
        assertThat(session.getCatalog("default_catalog")
                        .orElseThrow()
                        .getTable(new ObjectPath("default_database", "t"))
                        .getOptions())
                .containsValue(SECRET);
    }

    @Test
    void aCopyWithAnotherEndpointDoesNotGetTheSecret() {
        withCatalog()
                .run("CREATE TABLE t WITH ('s3.endpoint' = 'http://127.0.0.1:1') LIKE lake.`default`.t")
                .assertFails("SELECT * FROM t")
                .contains("needs 's3.secret-key'");
    }

    @Test
    void aSecretInAHintIsRefused() {
        declared()
                .assertFails("EXPLAIN SELECT * FROM t /*+ OPTIONS('s3.secret-key' = 'other') */")
                .contains("Flink shows hints");
    }
}
