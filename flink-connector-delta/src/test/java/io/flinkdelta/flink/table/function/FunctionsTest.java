package io.flinkdelta.flink.table.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.VariantTable;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code LOAD MODULE delta}. */
@ExtendWith(SharedCluster.class)
class FunctionsTest {
    private static final Path FIVE_LAYOUTS = Tables.named("spark-variant-shredded");
    private static final String DOCUMENT =
            "PARSE_JSON('{\"a\": {\"b\": [10, \"20\", null]}, \"x.y\": 1.50, \"at\": \"2024-02-29T01:02:03Z\"}')";

    @TempDir
    Path folder;

    private static Sql load(Sql sql) {
        sql.session().executeSql("LOAD MODULE delta");
        return sql;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            variant_get(v, '$.a.b[0]', 'BIGINT') + 1              | 11
            VARIANT_GET(v, '$.a.b', 'ARRAY<INT>')                 | [10, 20, null]
            VARIANT_GET(v, '$.a.b[1]', 'STRING')                  | 20
            VARIANT_GET(v, '$.at', 'TIMESTAMP(3)')                | 2024-02-29T01:02:03
            VARIANT_GET(v, '$.a', 'ROW(b INT NOT NULL ARRAY ''x'')') | +I[[10, 20, null]]
            VARIANT_GET(v, '$.a', 'STRING')                       | {"b":[10,"20",null]}
            VARIANT_GET(v, '$.a.b[2]') IS NULL                    | false
            VARIANT_GET(v, '$.a.b[2]', 'INT')                     | null
            VARIANT_GET(v, '$.a.b[3]') IS NULL                    | true
            VARIANT_GET(v, '$["x.y"]', 'DECIMAL(3, 2)')           | 1.50
            VARIANT_GET(v, '$', 'ROW<`at` TIMESTAMP_LTZ(3)>')     | +I[2024-02-29T01:02:03Z]
            VARIANT_GET(v['a'], CONCAT('$.b[', n, ']'), 'INT')    | 20
            VARIANT_GET(CAST(NULL AS VARIANT), '$', 'INT')        | null
            VARIANT_GET(v, CAST(NULL AS STRING), 'INT')           | null
            TRY_VARIANT_GET(v, '$.at', 'INT')                     | null
            TRY_VARIANT_GET(v, '$', 'MAP<STRING, DOUBLE>')['x.y'] | 1.5
            VARIANT_TO_JSON(VARIANT_GET(v, '$.a.b[1]'))           | "20"
            """)
    void onAnyVariant(String call, String result) {
        assertThat(load(Sql.batch()).query("SELECT %s FROM (SELECT %s AS v, '1' AS n)".formatted(call, DOCUMENT)))
                .containsExactly(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            VARIANT_GET(v, '$.a', 'ROW<b ARRAY<DATE>>')  | VARIANT_GET met the value 10 at `$.a.b[*]`, which does not fit DATE
            TRY_VARIANT_GET(v, 'a.b', 'INT')             | takes a path such as
            VARIANT_GET(v, '$.a[*]', 'INT')              | and not '$.a[*]'
            VARIANT_GET(v, '$.a', 'NUMBER(')             | cannot give the type 'NUMBER('
            VARIANT_GET(v, '$.a', 'CHAR(1)')             | No Variant value converts to CHAR(1)
            VARIANT_GET(v, '$.a', 'lung')                | It takes types such as 'long'
            """)
    void errors(String call, String message) {
        load(Sql.batch())
                .assertFails("SELECT %s FROM (SELECT %s AS v)".formatted(call, DOCUMENT))
                .contains(message);
    }

    @Test
    void theyAgreeWithAViewAndWithAColumnOfText() {
        String type = "ROW<kind STRING, n INT, usr ROW<name STRING, geo MAP<STRING, DOUBLE>>, tags ARRAY<STRING>>";
        Sql sql = load(Sql.batch())
                .declare(
                        FIVE_LAYOUTS,
                        "v VARIANT, typed " + type + ", text STRING",
                        "fields.typed.source=v",
                        "fields.text.source=v",
                        "variant.on-mismatch=null");

        assertThat(sql.query("SELECT TRY_VARIANT_GET(v, '$', '" + type + "'), VARIANT_TO_JSON(v) FROM t"))
                .hasSize(60)
                .containsExactlyInAnyOrderElementsOf(sql.query("SELECT typed, text FROM t"));
    }

    @Test
    void aResultOutlivesTheNextCall() {
        Sql sql = load(Sql.batch()).declare(FIVE_LAYOUTS, "v VARIANT");

        assertThat(
                        sql.query(
                                "SELECT MIN(VARIANT_GET(v, '$.usr.name', 'STRING')), MAX(VARIANT_GET(v, '$.usr.name', 'STRING')) FROM t"))
                .containsExactly("Ann, Cy");
    }

    @ParameterizedTest
    @ValueSource(strings = {"spark-variant-shredded", "spark-variant-types", "spark-variant-pruning"})
    void theInferredTypeTakesEveryValue(String name) {
        Sql sql = load(Sql.batch()).declare(Tables.named(name), "id BIGINT, v VARIANT");
        String objects = " FROM t WHERE id NOT IN (SELECT id FROM t WHERE VARIANT_TO_JSON(v) NOT LIKE '{%')";

        String type = sql.query("SELECT VARIANT_TYPE_AGG(v)" + objects).get(0);

        assertThat(type).startsWith("ROW<`");
        assertThat(sql.query("SELECT VARIANT_GET(v, '$', '" + type + "')" + objects))
                .hasSizeGreaterThan(7);
        assertThat(sql.declare(Tables.named(name), "v " + type + ", text STRING", "fields.text.source=v")
                        .query("SELECT v FROM t WHERE text LIKE '{%'"))
                .hasSizeGreaterThan(7);
    }

    @Test
    void theAggregateKeepsGroupsApartInBothRuntimes() throws IOException {
        VariantTable.create(folder)
                .addJson(VariantTable.UNSHREDDED, "{'a': 1}", "[true]", "{'a': 0.5, 'b': 'x'}", "[]");
        String query = "SELECT MOD(id, 2), VARIANT_TYPE_AGG(v) FROM t GROUP BY MOD(id, 2)";
        String first = "0, ROW<`a` DECIMAL(18, 1), `b` STRING>";

        Sql batch = load(Sql.batch()).declare(folder, "id BIGINT, v VARIANT");
        assertThat(batch.query(query)).containsExactlyInAnyOrder(first, "1, ARRAY<BOOLEAN>");
        assertThat(batch.query("SELECT VARIANT_TYPE_AGG(v) FROM t WHERE id < 0"))
                .containsExactly("null");
        assertThat(load(Sql.streaming())
                        .declare(folder, "id BIGINT, v VARIANT", "scan.mode=bounded")
                        .query(query))
                .contains("0, ROW<`a` BIGINT>", "1, ARRAY<BOOLEAN>", "+U[" + first + "]");
    }
}
