package io.flinkdelta.flink.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.testing.EventTable;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.RunningQuery;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.BinaryOperator;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a catalog says of a table, and what queries on it give. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class CatalogTablesTest {
    @TempDir
    Path folder;

    private final Sql sql = Sql.batch().catalog(Tables.named("")).run("USE CATALOG lake");

    private Sql overFolder(Sql session) {
        return session.catalog(folder).run("USE CATALOG lake");
    }

    @ParameterizedTest
    @MethodSource("io.flinkdelta.system.differential.RealTablesTest#tables")
    void aTableNeedsNoDdl(String name, long first, long last) throws IOException {
        assertThat(sql.values("SELECT * FROM `" + name + "`"))
                .containsExactlyInAnyOrderElementsOf(KernelOracle.rows(Tables.named(name), last));
    }

    @Test
    void describeHasTypesAndComments() throws IOException {
        String fields = "{'name':'id','type':'long','nullable':false,'metadata':{'comment':'The key'}},"
                + "{'name':'place','type':'geometry(srid:4326)','nullable':true,'metadata':{}},"
                + "{'name':'r','nullable':true,'metadata':{},'type':{'type':'array','containsNull':false,'elementType':{'type':'struct','fields':["
                + "{'name':'i','type':'geography','nullable':true,'metadata':{}},"
                + "{'name':'a`b','type':'varchar(3)','nullable':false,'metadata':{'comment':'Nested'}}]}}},"
                + "{'name':'p','type':'date','nullable':true,'metadata':{}}";
        new TestTable(folder.resolve("t"))
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith("t", fields, "'p'", "")
                                .replace("'format'", "'description':'It\\u0027s here','format'"));
        Sql lake = overFolder(Sql.batch());

        assertThat(lake.query("DESCRIBE t"))
                .hasSize(4)
                .startsWith("id, BIGINT, false, null, null, null, The key")
                .endsWith("p, DATE, true, null, null, null, null");
        assertThat(lake.query("SHOW CREATE TABLE t").get(0))
                .contains(
                        "ARRAY<ROW<`i` VARBINARY(2147483647), `a``b` VARCHAR(2147483647) 'Nested'>>",
                        "PARTITIONED BY (`p`)",
                        "COMMENT 'It''s here")
                .contains("cannot be read: place (geometry(srid:4326)), r.element.i (geography)");
    }

    @Test
    void eachQuerySeesTheNewestSchema() throws IOException {
        TestTable table = TestTable.create(folder.resolve("t"));
        table.commit(table.addIds("f", 0, 1));
        Sql lake = overFolder(Sql.batch());
        assertThat(lake.query("SELECT * FROM t")).containsExactly("0");

        table.commit(TestTable.metadataWith("first-table", TestTable.fields("n:integer"), "", ""));

        assertThat(lake.query("SELECT * FROM t")).containsExactly("0, null");
    }

    @Test
    void partitionsAreListedByValue() throws IOException {
        TestTable table = TestTable.create(folder.resolve("t"), "n:integer", "at:timestamp");
        BinaryOperator<String> add =
                (n, at) -> TestTable.add(n + at.length(), 1, "'partitionValues':{'n':'%s','at':'%s'}".formatted(n, at));
        table.commit(
                        add.apply("10", "2026-01-02 00:00:00"),
                        add.apply("10", "2026-01-02T00:00:00.000000Z"),
                        add.apply("9", ""),
                        add.apply("8", ""),
                        add.apply("", "2026-01-01 00:00:00"))
                .commit(TestTable.remove("80"));
        Sql lake = overFolder(Sql.batch());

        assertThat(lake.query("SHOW PARTITIONS t"))
                .containsExactly("n=null/at=2026-01-01 00:00:00", "n=9/at=null", "n=10/at=2026-01-02 00:00:00");
        assertThat(lake.query("SHOW PARTITIONS t PARTITION (`at` = '2026-01-02T00:00:00Z')"))
                .containsExactly("n=10/at=2026-01-02 00:00:00");
        assertThat(lake.query("SHOW PARTITIONS t PARTITION (n = 9)")).containsExactly("n=9/at=null");
        lake.assertFails("SHOW PARTITIONS t PARTITION (id = 1)").contains("`id` is not one of", "[n, at]");
        lake.assertFails("SHOW PARTITIONS t PARTITION (n = 'x')").contains("'x'", "not a valid integer");
        sql.assertFails("SHOW PARTITIONS `spark-time-travel`").contains("no partition columns");
        assertThat(sql.query("SHOW PARTITIONS `spark-column-mapping-name`"))
                .isNotEmpty()
                .allMatch(name -> name.startsWith("part key="));
    }

    @Test
    void statisticsComeFromTheChecksumFile() throws Exception {
        Tables.copy("spark-deletion-vectors", folder.resolve("t"));
        long newest = new DeltaLog(Tables.open(folder + "/t")).newestVersion();
        Sql lake = Sql.batch().catalog(RecordingFileSystem.watch(folder)).run("USE CATALOG lake");

        CatalogTableStatistics statistics =
                lake.session().getCatalog("lake").orElseThrow().getTableStatistics(new ObjectPath("default", "t"));
        String plan = lake.session().explainSql("SELECT * FROM t", ExplainDetail.ESTIMATED_COST);

        assertThat(RecordingFileSystem.operations())
                .filteredOn(operation -> operation.startsWith("open"))
                .containsOnly("open _last_checkpoint", "open " + newest + ".crc");
        int rows = KernelOracle.rows(folder.resolve("t"), newest).size();
        assertThat(plan).contains("rowcount = " + rows + ".0");
        assertThat(lake.query("SELECT SUM(num_rows), COUNT(*), SUM(size_in_bytes) FROM `t$files`"))
                .containsExactly(
                        statistics.getRowCount() + ", " + statistics.getFileCount() + ", " + statistics.getTotalSize());
    }

    @Test
    void aHintCanNameAVersionThatLacksAColumn() {
        assertThat(sql.query(
                        "SELECT id, late, t.r.b FROM `spark-nested-evolution` /*+ OPTIONS('versionAsOf' = '1') */ t"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        sql.query(
                                "SELECT id || ', null, null' FROM (SELECT CAST(id AS STRING) id FROM `spark-nested-evolution@v1`)"));
        assertThat(
                        sql.query(
                                "SELECT a, `part key`, t.r.`x,1` FROM `spark-column-mapping-name` /*+ OPTIONS('scan.version' = '1') */ t"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        sql.query("SELECT a, p, t.r.x FROM `spark-column-mapping-name@v1` t"));
    }

    @Test
    void butNotOneWhoseColumnsAreOfOtherTypes() throws IOException {
        new TestTable(folder.resolve("t"))
                .commit(TestTable.PROTOCOL, TestTable.metadataWith("t", TestTable.fields("n:string"), "", ""))
                .commit(TestTable.metadataWith("t", TestTable.fields("n:integer"), "", ""));

        overFolder(Sql.batch())
                .assertFails("SELECT n FROM t /*+ OPTIONS('scan.version' = '0') */")
                .contains("`n`", "add @v0");
    }

    /**
     * An overwrite renames `before` to `later`, which the log shows only as a column that has gone and one that has
     * come.
     */
    @Test
    void aHintGivesNoNullForAColumnThatTheVersionMayHaveHad() throws IOException {
        TestTable table = TestTable.create(folder.resolve("t"), "before:string");
        table.commit(TestTable.add("f", table.writeIds("f", 0, 1), "'partitionValues':{'before':'x'}"))
                .commit(TestTable.remove("f"), TestTable.metadata("first-table", "later:string"));
        Sql lake = overFolder(Sql.batch());
        String query = "SELECT %s FROM t /*+ OPTIONS('scan.version' = '1') */";

        assertThat(lake.query(query.formatted("id"))).containsExactly("0");
        lake.assertFails(query.formatted("later")).contains("`later`", "add @v1");
        lake.assertFails(query.formatted("*")).contains("would leave out [before]", "add @v1");
        assertThat(lake.query("SELECT * FROM `t@v1`")).containsExactly("0, x");
    }

    @Test
    @Tag("flink-internals")
    void everyTableGetsTheDefaultsAndAHintOverridesThem() {
        Sql lake = Sql.streaming()
                .catalog(Tables.named(""), "'table-default.scan.on-change' = 'changelog'")
                .run("USE CATALOG lake");
        String query =
                "SELECT id FROM `spark-history` /*+ OPTIONS('startingVersion' = '3', 'endingVersion' = '3'%s) */";

        assertThat(lake.query(query.formatted(""))).isNotEmpty().allMatch(row -> row.startsWith("-D"));
        assertThat(lake.query(query.formatted(", 'skipChangeCommits' = 'true'")))
                .isEmpty();
    }

    @Test
    void likeAddsAWatermarkAndAKey() throws Exception {
        EventTable events = new EventTable(folder.resolve("events"));
        events.table().commit(events.add(3600, 7200), events.add(0, 3600), events.add(7200, 7201));
        Sql lake = overFolder(Sql.streaming()).run("""
                        CREATE TEMPORARY TABLE timed (
                          event_time AS CAST(ts AS TIMESTAMP_LTZ(3)), WATERMARK FOR event_time AS event_time,
                          k BIGINT, PRIMARY KEY (k) NOT ENFORCED
                        ) WITH ('scan.on-change' = 'changelog', 'fields.k.source' = 'id') LIKE events""");

        try (RunningQuery query = lake.start(
                "SELECT HOUR(window_start), COUNT(*) FROM"
                        + " TABLE(TUMBLE(TABLE timed, DESCRIPTOR(event_time), INTERVAL '1' HOUR)) GROUP BY window_start, window_end")) {
            assertThat(query.take(2)).containsExactly("0, 3600", "1, 3600");
        }
    }

    @Test
    void likeAddsATypedView() {
        Sql lake = Sql.batch().catalog(Path.of("../examples").toAbsolutePath()).run("""
                        CREATE TABLE typed (body ROW<kind STRING, total DECIMAL(10, 2)>, name STRING METADATA FROM 'file.name' VIRTUAL)
                        WITH ('fields.body.source' = 'payload') LIKE lake.`default`.events""");

        assertThat(lake.query(
                        "SELECT typed.body.total FROM typed WHERE typed.body.kind = 'purchase' AND name LIKE 'part%'"))
                .containsExactlyInAnyOrder("10.25", "19.50", "7.00");
    }

    @Test
    @Tag("flink-internals")
    void aCompiledPlanReadsACatalogsTable() throws Exception {
        Path out = folder.resolve("out");
        Sql lake = Sql.streaming()
                .catalog(Tables.named(""))
                .run("CREATE TABLE sink (id BIGINT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '"
                        + out + "')");
        String plan = lake.session()
                .compilePlanSql(
                        "INSERT INTO sink SELECT id FROM lake.`default`.`spark-nested-evolution` /*+ OPTIONS('scan.version' = '1') */"
                                + " UNION ALL SELECT version FROM lake.`default`.`spark-nested-evolution$history`")
                .asJsonString();

        lake.session().executePlan(PlanReference.fromJsonString(plan)).await();

        assertThat(lake.query("SELECT * FROM sink"))
                .hasSize(5
                        + KernelOracle.rows(Tables.named("spark-nested-evolution"), 1)
                                .size());
    }
}
