package io.flinkdelta.flink.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import io.flinkdelta.testing.VariantTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Variant columns in SQL, mostly on tables that Spark wrote. */
@ExtendWith(SharedCluster.class)
class VariantColumnsTest {

    /** The same documents in five files, each shredded in its own way. Their ids differ by 100 from file to file. */
    private static final Path FIVE_LAYOUTS = Tables.named("spark-variant-shredded");

    /** Partitioned, with column mapping and deletion vectors. */
    private static final Path NESTED = Tables.named("spark-variant-nested");

    @TempDir
    Path folder;

    @Test
    void theWholeValueAsTextAndAsVariant() {
        Sql sql = Sql.batch().declare(FIVE_LAYOUTS, "id BIGINT, v VARIANT, text STRING", "fields.text.source=v");
        String first = "{\"counts\":{\"x\":1,\"y\":2},\"kind\":\"click\",\"n\":1,\"ok\":true,\"price\":12.5,"
                + "\"tags\":[\"a\",\"b\"],\"usr\":{\"geo\":{\"lat\":1.5},\"id\":7,\"name\":\"Ann\"}}";

        assertThat(sql.query(
                        "SELECT DISTINCT MOD(id, 100), text, v IS NULL FROM t WHERE MOD(id, 100) IN (0, 5, 6, 11)"))
                .containsExactlyInAnyOrder(
                        "0, " + first + ", false", "5, null, false", "6, null, true", "11, \"just text\", false");
        assertThat(sql.query("SELECT v, v['usr']['name'] FROM t WHERE MOD(id, 100) = 0"))
                .hasSize(5)
                .containsOnly(first + ", \"Ann\"");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aViewIsTheSameInEveryFile(boolean isBatch) {
        Sql sql = (isBatch ? Sql.batch() : Sql.streaming())
                .declare(
                        FIVE_LAYOUTS,
                        "id BIGINT, v ROW<n INT, price DECIMAL(10, 2), usr ROW<id BIGINT, geo VARIANT>,"
                                + " tags ARRAY<STRING>, counts MAP<STRING, INT>>",
                        "scan.mode=bounded",
                        "variant.on-mismatch=null");

        assertThat(sql.query("SELECT MOD(id, 100), v, t.v.counts['z'] FROM t WHERE MOD(id, 100) IN (0, 4, 8, 9, 12)"))
                .hasSize(22)
                .containsOnly(
                        "0, +I[1, 12.50, +I[7, {\"lat\":1.5}], [a, b], {x=1, y=2}], null",
                        "4, +I[null, null, null, null, null], null",
                        "8, +I[null, null, +I[null, null], null, null], null",
                        "9, +I[null, null, null, null, {x=null, z=3}], 3",
                        "12, null, null");
    }

    @Test
    void equalValuesAreOneGroupHoweverTheyAreShredded() {
        Sql sql = Sql.streaming().declare(FIVE_LAYOUTS, "id BIGINT, v VARIANT", "scan.mode=bounded");

        assertThat(sql.query("SELECT DISTINCT v FROM t WHERE MOD(id, 100) IN (0, 1, 2, 7)"))
                .hasSize(4);
    }

    @Test
    void typesThatJsonLacks() {
        Sql sql = Sql.batch()
                .set("table.local-time-zone", "America/Los_Angeles")
                .declare(
                        Tables.named("spark-variant-types"),
                        "id BIGINT, v ROW<i8 TINYINT, f FLOAT, d38 DECIMAL(38, 3), bin BYTES, d DATE,"
                                + " ts TIMESTAMP_LTZ(9), ntz TIMESTAMP(6)>");

        assertThat(sql.query("SELECT v FROM t WHERE id IN (1, 4)"))
                .containsExactlyInAnyOrder(
                        "+I[-2, 0.25, 12345678901234567890123457.789, [0, -1, 16], 1969-12-30,"
                                + " 2024-02-29T23:59:59.999999Z, 2024-03-10T02:30:00.000001]",
                        "+I[1, 1.0, 12345678901234567890123460.789, [0, -1, 16], 1970-01-02,"
                                + " 2024-03-01T00:00:00.000002Z, 2024-03-10T02:30:00.000001]");
    }

    /** Spark moves the shredded copy into the Julian calendar, and leaves the unshredded one as it is. */
    @Test
    void sparksLegacyFormatGivesTheSameValue() {
        assertThat(Sql.batch()
                        .declare(Tables.named("spark-variant-legacy-format"), "v STRING")
                        .query("SELECT v FROM t"))
                .hasSize(2)
                .containsOnly("{\"d\":\"1000-01-01\",\"n\":-1.5,\"ntz\":\"1500-06-01T12:00:00\","
                        + "\"ts\":\"1500-06-01T12:00:00Z\",\"xs\":[[1],[2,3]]}");
    }

    @Test
    void variantsInsideStructsArraysAndMaps() {
        Sql sql = Sql.batch()
                .declare(
                        NESTED,
                        "id BIGINT, r ROW<body ROW<a BIGINT, lines ARRAY<ROW<qty INT>>>>, docs ARRAY<VARIANT>,"
                                + " kv MAP<STRING, ROW<a INT>>");

        assertThat(sql.query("SELECT id, r, docs[2], docs[3], kv FROM t WHERE id < 4"))
                .containsExactlyInAnyOrder(
                        "0, null, null, {\"b\":1}, {k=+I[0], none=null}",
                        "1, +I[null], null, {\"b\":1}, {k=+I[1], none=null}",
                        "2, +I[+I[2, [+I[126], +I[null]]]], null, null, {k=+I[2], none=null}");
        assertThat(sql.query("SELECT t.r.body.a FROM t WHERE id < 5"))
                .containsExactlyInAnyOrder("null", "null", "2", "4");
    }

    @Test
    void aSourceGoesThroughStructsAndVariants() {
        Sql sql = Sql.batch()
                .declare(
                        NESTED,
                        "`key` BIGINT, part INT, n INT, sku STRING, line ROW<qty INT, sku STRING>, body STRING",
                        "fields.KEY.source=id",
                        "fields.part.source=P",
                        "fields.n.source=r.n",
                        "fields.sku.source=R.Body['lines'][1].sku",
                        "fields.line.source=r.body.lines[0]",
                        "fields.body.source=r.body.lines[0]");

        assertThat(sql.query("SELECT `key`, part, n, sku, t.line.qty, body FROM t WHERE `key` IN (0, 2, 7)"))
                .containsExactlyInAnyOrder(
                        "0, 0, null, null, null, null",
                        "2, 0, 2, t, 126, {\"qty\":126,\"sku\":\"s4\"}",
                        "7, 1, 7, null, null, null");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x INT                | r.bodi.a  | no column `r.bodi`. The nearest are `body`
            x INT                | rr        | Correct the option 'fields.x.source'
            x INT                | docs[0].a | Declare `docs` itself, and use a computed column
            x INT                | id.a      | goes on to .a in `id`, which in version
            x DATE               | r.n       | Column `r.n` is declared DATE
            x MAP<INT, INT>      | r.body    | The keys of a Variant object are STRING, not INT
            x ROW<a CHAR(2)>     | r.body.b  | The Variant `r.body.b` is declared ROW<`a` CHAR(2)>. No Variant value converts to CHAR(2)
            """)
    void mistakesShowAtPlanning(String column, String source, String message) {
        Sql.batch()
                .declare(NESTED, column, "fields.x.source=" + source)
                .assertFails("EXPLAIN SELECT * FROM t")
                .contains(message);
    }

    @Test
    void aFileFromBeforeTheColumnGivesNull() throws IOException {
        TestTable log = VariantTable.create(folder).log();
        log.commit(log.addIds("old", 0, 1));

        assertThat(Sql.batch()
                        .declare(folder, "v ROW<a VARIANT>, w VARIANT", "fields.w.source=v")
                        .query("SELECT t.v.a, w FROM t"))
                .containsExactly("null, null");
    }

    private VariantTable withTwoMismatches() throws IOException {
        String layout = VariantTable.object(VariantTable.place("n", "optional int64 typed_value;"));
        return VariantTable.create(folder)
                .addJson(VariantTable.shredded(layout), "{'n': 1}", "{'n': null}", "{'n': 'many'}", "{'xs': [1, {}]}");
    }

    @Test
    void onRequestMismatchesAreNullAndCounted() throws Exception {
        withTwoMismatches();
        Sql sql = Sql.batch().declare(folder, "v ROW<n INT, xs ARRAY<INT>>", "variant.on-mismatch=NULL");

        Metrics.Run run = Metrics.run(sql, "SELECT v FROM t WHERE t.v.n IS NULL OR t.v.n > 0");

        assertThat(run.rows())
                .containsExactly("+I[1, null]", "+I[null, null]", "+I[null, null]", "+I[null, [1, null]]");
        assertThat(run.count("numVariantMismatches")).isEqualTo(2);
    }

    @Test
    void byDefaultTheyFailWithTheFileTheRowAndThePath() throws IOException {
        TestTable log = withTwoMismatches().log();
        Sql sql = Sql.batch().declare(folder, "v ROW<n INT, xs ARRAY<INT>>");

        sql.assertFails("SELECT t.v.n FROM t")
                .contains(
                        "Row 2 of the data file 0.parquet of version 1 has the value \"many\" at `v.n`, which does not fit INT");
        sql.assertFails("SELECT t.v.xs FROM t").contains("Row 3", "an object at `v.xs[*]`");

        long size = Files.size(folder.resolve("0.parquet"));
        log.commit(
                TestTable.remove("0.parquet"),
                TestTable.add("0.parquet", size, "'deletionVector':{" + DeletionVectors.inline(2) + "}"));
        assertThat(sql.query("SELECT t.v.n FROM t")).containsExactly("1", "null", "null");
    }

    @Test
    void notNullHoldsInsideAView() throws IOException {
        VariantTable.create(folder).addJson(VariantTable.UNSHREDDED, "{'a': 1, 'b': 1}", "null", "{'a': 2}");
        Sql sql = Sql.batch().declare(folder, "v ROW<a INT NOT NULL, b INT NOT NULL>");

        assertThat(sql.query("SELECT t.v.a FROM t")).containsExactly("1", "null", "2");
        sql.assertFails("SELECT t.v.b FROM t").contains("`v.b` is NULL in row 2");
    }
}
