package io.flinkdelta.flink.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.bind.ColumnBinder;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a DDL is matched against a table, and what Flink's operators make of the rows. */
@ExtendWith(SharedCluster.class)
class ColumnsTest {
    /** Ten orders, with ids from 1 to 12 but for 3 and 10; partitioned, with column mapping. */
    private static final Path ORDERS =
            Path.of("../examples/orders").toAbsolutePath().normalize();

    private static final Path NESTED = Tables.named("spark-nested-evolution");
    private static final String NESTED_COLUMNS =
            "kv MAP<STRING, ROW<a INT, b BOOLEAN>>, id BIGINT, r ROW<b STRING, a INT, q ROW<z STRING,"
                    + " y ARRAY<DATE>>>, xs ARRAY<ROW<a INT, b DOUBLE>>";

    @TempDir
    Path folder;

    @Test
    void anySubsetInAnyOrderCaseAndWiderType() {
        Sql sql = Sql.batch()
                .set("table.local-time-zone", "Asia/Tokyo")
                .declare(
                        ORDERS,
                        "TOTAL DECIMAL(30, 4), Customer ROW<CITY STRING>, `day` TIMESTAMP(0),"
                                + " placed_at TIMESTAMP(3), order_id DECIMAL(19, 0)");

        assertThat(sql.query("SELECT * FROM t WHERE order_id = 1"))
                .containsExactly("10.2500, +I[Osaka], 2026-03-01T00:00, 2026-03-01T02:15, 1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "custmer STRING | no column `custmer`. The nearest are `customer`",
                "customer ROW<town STRING> | no column `customer.town`",
                "order_id INT | `order_id` is declared INT, but in version 3 it is long. Declare it BIGINT",
                "order_id DOUBLE | `order_id` is declared DOUBLE",
                "total DECIMAL(10, 3) | `total` is declared DECIMAL(10, 3)",
                "items ARRAY<VARCHAR(3)> | `items.element` is declared VARCHAR(3)",
                "customer STRING | Declare it as a ROW",
                "`day` STRING | `day` is declared STRING",
                "id BIGINT METADATA FROM 'row-id' VIRTUAL | 'row-id' needs row tracking"
            })
    void aMismatchIsAnErrorThatNamesTheColumn(String column, String message) {
        Sql.batch()
                .declare(ORDERS, "placed_at TIMESTAMP_LTZ(6), " + column)
                .assertFails("EXPLAIN SELECT * FROM t")
                .contains(ORDERS.toString(), message);
    }

    @Test
    void boundedStringsMayBeDeclaredAsTheTableHasThem() {
        Sql sql = Sql.batch()
                .declare(Tables.named("spark-legacy-format"), "code CHAR(2), label VARCHAR(9), price DECIMAL(6, 2)");

        assertThat(sql.query("SELECT DISTINCT * FROM t")).containsExactly("ab, xyz, 12.50");
    }

    @Test
    void undeclaredColumnsNeverMatterAndVoidIsNullInAnyType() throws IOException {
        String fields = Stream.of("id:long", "v:variant", "g:geometry(4326)", "nothing:void", "p:integer")
                .map(field -> "{'name':'%s','type':'%s','metadata':{}}".formatted((Object[]) field.split(":")))
                .collect(joining(","));
        TestTable table =
                new TestTable(folder).commit(TestTable.PROTOCOL, TestTable.metadataWith("t", fields, "'p'", ""));
        table.commit(TestTable.add("f", table.writeIds("f", 7, 8), "'partitionValues':{'p':'12x'}"));

        assertThat(Sql.batch()
                        .declare(folder, "id BIGINT, nothing ROW<a TIME, b INT>")
                        .query("SELECT id, nothing, t.nothing.b FROM t"))
                .containsExactly("7, null, null");
        Sql.batch().declare(folder, "g BYTES").assertFails("SELECT * FROM t").contains("`g`", "geometry(4326)");
        Sql.batch()
                .declare(folder, "p INT")
                .assertFails("SELECT * FROM t")
                .contains("file f of version 1", "'12x'", "`p`");
    }

    @Test
    void aNullUnderNotNullIsAnError() {
        Sql.batch()
                .declare(NESTED, "late DECIMAL(20, 3) NOT NULL")
                .assertFails("SELECT * FROM t")
                .contains("`late` is NULL in row 0", ".parquet");
        Sql.batch()
                .declare(NESTED, "xs ARRAY<ROW<b DOUBLE NOT NULL>>")
                .assertFails("SELECT * FROM t")
                .contains("`xs.element.b` is NULL");
        Sql.batch()
                .declare(Tables.named("spark-partition-types"), "i INT NOT NULL")
                .assertFails("SELECT * FROM t")
                .contains("`i` is NULL");
    }

    @Test
    void aNotNullFieldOfANullStructIsNull() throws IOException {
        TestTable table = new TestTable(folder)
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith(
                                "t",
                                "{'name':'id','type':'long'},{'name':'r','type':{'type':'struct','fields':[{'name':'a','type':'long','nullable':false}]}}",
                                "",
                                ""));
        table.commit(table.addIds("f", 7, 8));

        for (Sql sql : List.of(Sql.batch(), Sql.streaming())) {
            sql.declare(folder, "id BIGINT, r ROW<a BIGINT NOT NULL>", "scan.version=1");
            assertThat(sql.query("SELECT id, t.r.a, t.r.a + 1 FROM t")).containsExactly("7, null, null");
            assertThat(sql.query("SELECT t.r.a FROM t")).containsExactly("null");
        }
    }

    @Test
    void onlyAnEmptyPartitionValueOfANotNullColumnIsAnEmptyString() throws IOException {
        TestTable table = new TestTable(folder)
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith(
                                "t",
                                "{'name':'id','type':'long'},{'name':'p','type':'string','nullable':false}",
                                "'p'",
                                ""));
        table.commit(
                TestTable.add("a", table.writeIds("a", 1, 2), "'partitionValues':{'p':''}"),
                TestTable.add("b", table.writeIds("b", 2, 3), "'partitionValues':{'p':null}"));

        assertThat(Sql.batch().declare(folder, "id BIGINT, p STRING").values("SELECT * FROM t"))
                .containsExactlyInAnyOrder(List.of(1L, ""), Arrays.asList(2L, null));
    }

    /** With object reuse in batch, Flink's generated code works on the vectors' views directly. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT t.r.q.y, id, t.r.a, t.r.q.z FROM %s t",
                "SELECT r, t.r.q.z FROM %s t",
                "SELECT id, kv['k'], kv['a'].a, CARDINALITY(kv), MAP_KEYS(kv), xs[1].a FROM %s t",
                "SELECT id, x.a FROM %s t CROSS JOIN UNNEST(xs) AS x (a, b)",
                "SELECT CAST(kv AS STRING), CAST(xs AS STRING), CAST(r AS STRING) FROM %s t",
                "SELECT r, xs, COUNT(*) FROM %s t GROUP BY r, xs",
                "SELECT MAX(t.r.b), MIN(t.r.q.z), COUNT(*) FROM %s t",
                "SELECT a.r, b.kv FROM %1$s a JOIN %1$s b ON a.id = b.id + 1 AND a.r.a IS NOT NULL",
                "SELECT a.r.a, b.r FROM %1$s a JOIN %1$s b ON a.id = b.id"
            })
    void operatorsGiveTheSameOnViewsAsOnFlinksOwnRows(String query) {
        Sql sql = Sql.batch().declare(NESTED, NESTED_COLUMNS);
        // The sort serialises whole rows.

        sql.session().executeSql("CREATE VIEW wall AS SELECT * FROM t ORDER BY id LIMIT 1000");

        assertThat(sql.values(query.formatted("t")))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(sql.values(query.formatted("wall")));
    }

    @Test
    void aNestedProjectionReadsOnlyItsLeaves() throws IOException {
        DeltaTable table = Tables.open(NESTED);
        Snapshot snapshot = new DeltaLog(table).snapshot(4);
        RowType ddl = (RowType) DataTypes.ROW(
                        DataTypes.FIELD("id", DataTypes.BIGINT()),
                        DataTypes.FIELD(
                                "r",
                                DataTypes.ROW(
                                        DataTypes.FIELD("b", DataTypes.STRING()),
                                        DataTypes.FIELD("a", DataTypes.INT()))))
                .getLogicalType();

        ColumnBinding binding = new ColumnBinder(table, snapshot, ddl, Map.of(), VariantRules.VIEW)
                .bind(List.of(List.of(1, 1)), List.of(), List.of());

        assertThat(binding.fileColumns().describe()).isEqualTo("struct<r:struct<a:integer>>");
        assertThat(Sql.batch().declare(NESTED, NESTED_COLUMNS).session().explainSql("SELECT t.r.a FROM t"))
                .contains("project=[r_a]");
    }

    @Test
    void fileAndCommitMetadata() throws IOException {
        TestTable table = TestTable.create(folder);
        long size = table.writeIds("a b/é.parquet", 5, 7);
        table.commit(TestTable.add("a%20b/%C3%A9.parquet", size, "'partitionValues':{}")
                .replace("'modificationTime':0", "'modificationTime':1500"));
        table.commit("{'commitInfo':{}}");
        for (int version = 0; version <= 2; version++) {
            Files.setLastModifiedTime(Tables.logFile(folder, version, "json"), FileTime.fromMillis(7248));
        }
        String columns = """
                path STRING METADATA FROM 'file.path' VIRTUAL,
                name STRING METADATA FROM 'file.name' VIRTUAL,
                id BIGINT,
                bytes_ BIGINT METADATA FROM 'file.size' VIRTUAL,
                modified TIMESTAMP_LTZ(3) METADATA FROM 'file.modification-time' VIRTUAL,
                pos BIGINT METADATA FROM 'row-index' VIRTUAL,
                v BIGINT METADATA FROM 'commit-version' VIRTUAL,
                committed TIMESTAMP_LTZ(3) METADATA FROM 'commit-timestamp' VIRTUAL,
                change_ STRING METADATA FROM 'change-type' VIRTUAL""";
        Sql sql = Sql.batch().declare(folder, columns);

        assertThat(sql.values("SELECT * FROM t WHERE id = 6"))
                .containsExactly(List.of(
                        "file:" + folder + "/a%20b/é.parquet",
                        "é.parquet",
                        6L,
                        size,
                        1_500_000L,
                        1L,
                        2L,
                        7_250_000L,
                        "insert"));
        assertThat(sql.query("SELECT pos, v FROM t")).containsExactly("0, 2", "1, 2");
    }

    @Test
    void planningLooksUpTheCommitTimeOnce() throws IOException {
        TestTable.create(folder);
        String withTime = "id BIGINT, ts TIMESTAMP_LTZ(3) METADATA FROM 'commit-timestamp' VIRTUAL";

        assertThat(listingsToPlan(withTime)).isEqualTo(listingsToPlan("id BIGINT") + 1);
    }

    /** A commit of the future is never cached, so each plan makes the same requests. */
    private long listingsToPlan(String columns) throws IOException {
        Files.setLastModifiedTime(
                Tables.logFile(folder, 0, "json"), FileTime.from(Instant.now().plusSeconds(3600)));
        Sql.batch()
                .declare(RecordingFileSystem.watch(folder), columns, "scan.version=0")
                .session()
                .explainSql("SELECT * FROM t");
        return RecordingFileSystem.operations().stream()
                .filter("list _delta_log"::equals)
                .count();
    }

    /** The expected rows are Spark's. Rows 0 to 9 were compacted, so theirs are materialised. */
    @Test
    void rowIdsSurviveUpdatesAndCompaction() {
        Sql sql = Sql.batch()
                .declare(
                        Tables.named("spark-row-tracking"),
                        "id BIGINT, rid BIGINT METADATA FROM 'row-id' VIRTUAL, v BIGINT METADATA FROM"
                                + " 'row-commit-version' VIRTUAL");

        assertThat(sql.query("SELECT * FROM t WHERE id IN (0, 1, 10, 12, 20, 22)"))
                .containsExactlyInAnyOrder("0, 0, 1", "1, 1, 2", "10, 10, 5", "12, 20, 5", "20, 27, 7", "22, 29, 7");
    }

    /** The newest commit is read first, so a watermark that followed the rows would drop the rest. */
    @Test
    void theOrderOfFilesMakesNoRowLate() throws IOException {
        TestTable table = TestTable.create(folder);
        for (long first = 0; first < 9000; first += 3000) {
            table.commit(table.addIds("f" + first, first, first + 3000));
        }
        Sql sql = Sql.streaming()
                .set("parallelism.default", "1")
                .set("pipeline.auto-watermark-interval", "1 ms")
                .declare(
                        folder,
                        "id BIGINT, ts AS TO_TIMESTAMP_LTZ(id, 3), WATERMARK FOR ts AS ts",
                        "scan.mode=bounded",
                        "scan.watermark.emit.strategy=on-event");

        assertThat(
                        sql.query(
                                "SELECT COUNT(*) FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '3' SECOND) GROUP BY window_start, window_end"))
                .containsExactly("3000", "3000", "3000");
    }

    @Test
    void partitionTimestampsFollowTheirOptionAndNotTheSession() {
        Sql sql = Sql.batch()
                .set("table.local-time-zone", "Asia/Tokyo")
                .declare(
                        Tables.named("spark-partition-writer-zone-local"),
                        "id BIGINT, ts TIMESTAMP_LTZ(6), ntz TIMESTAMP(6)",
                        "partition.time-zone=America/Los_Angeles");

        assertThat(sql.query("SELECT * FROM t WHERE id = 1"))
                .containsExactly("1, 2024-07-16T06:30:00.250Z, 2024-07-15T23:30:00.250");
    }
}
