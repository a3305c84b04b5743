package io.flinkdelta.flink.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.VariantTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.api.PlanReference;
import org.apache.parquet.variant.Variant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code `events$typed`}. */
@ExtendWith(SharedCluster.class)
class TypedTablesTest {
    private static final String WITH_N =
            VariantTable.shredded(VariantTable.object(VariantTable.place("n", "optional int64 typed_value;")));

    @TempDir
    Path lake;

    private VariantTable events() throws IOException {
        return VariantTable.create(lake.resolve("events"));
    }

    private Sql session() {
        return Sql.batch().catalog(lake).run("USE CATALOG lake");
    }

    private static String typeOf(Sql sql, String table, String column) {
        return sql.session()
                .from("`" + table + "`")
                .getResolvedSchema()
                .getColumn(column)
                .orElseThrow()
                .getDataType()
                .toString();
    }

    private String view() {
        return typeOf(session(), "events$typed", "v");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        {'a': 1, 'u': {'city': 'Oslo'}}; {'a': 2.50, 'l': [true]} | ROW<`a` DECIMAL(18, 1), `l` ARRAY<BOOLEAN>, `u` ROW<`city` STRING>>
        {'a': 1, 'b': null}; {'a': 'one'}                         | ROW<`a` VARIANT, `b` VARIANT>
        {'a': 1.5}; {'a': 1e3}                                    | ROW<`a` DOUBLE>
        {'a': 9007199254740993}; {'a': 1e3}                       | ROW<`a` VARIANT>
        {'a': 1}; [1]                                             | VARIANT
        'text'                                                    | VARIANT
        """)
    void theViewOfSomeDocuments(String documents, String view) throws IOException {
        events().addJson(VariantTable.UNSHREDDED, documents.split(";"));

        assertThat(view()).isEqualTo(view);
    }

    @Test
    void anEmptyTableKeepsItsVariant() throws IOException {
        events();

        assertThat(view()).isEqualTo("VARIANT");
        assertThat(session().query("SELECT * FROM `events$typed`")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"shredded", "types", "nested", "history", "pruning", "legacy-format", "log-statistics"})
    void everyValueOfSparksTablesFits(String name) {
        Sql sql = Sql.batch().catalog(Tables.named("")).run("USE CATALOG lake");
        String table = "spark-variant-" + name;

        assertThat(sql.values("SELECT * FROM `" + table + "$typed`"))
                .hasSameSizeAs(sql.query("SELECT 1 FROM `" + table + "`"));
        assertThat(sql.session()
                        .from("`" + table + "$typed`")
                        .getResolvedSchema()
                        .getColumnNames())
                .isEqualTo(sql.session()
                        .from("`" + table + "`")
                        .getResolvedSchema()
                        .getColumnNames());
    }

    @Test
    void aVariantInAnArrayGetsAViewToo() throws IOException {
        VariantTable.createOfArrays(lake.resolve("events"))
                .add(WITH_N, List.of(List.of(), List.of(Documents.json("{'n': 1}"), Documents.json("{'m': true}"))));

        assertThat(view()).isEqualTo("ARRAY<ROW<`m` BOOLEAN, `n` BIGINT>>");
    }

    /** Returns the rows of a file in which only the last one is beyond the sample. */
    private static List<Variant> endingIn(Object first, Object last) {
        return Stream.concat(
                        Collections.nCopies(9000, Documents.encode(first)).stream(), Stream.of(Documents.encode(last)))
                .toList();
    }

    @Test
    void theShreddingShowsWhatTheSampleMisses() throws IOException {
        String parts = VariantTable.shredded(VariantTable.object(
                VariantTable.place("n", "optional int64 typed_value;"),
                VariantTable.place("late", "optional int32 typed_value (DECIMAL(9,2));"),
                VariantTable.place("unused", "optional int64 typed_value;")));
        events().add(parts, endingIn(Map.of("n", 1L), Map.of("n", "n/a", "late", new BigDecimal("7.00"))));

        assertThat(view()).isEqualTo("ROW<`late` DECIMAL(18, 2), `n` VARIANT>");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKeyThatTheViewLacksIsNotLostInSilence(boolean isShredded) throws IOException {
        events().add(
                        isShredded ? WITH_N : VariantTable.UNSHREDDED,
                        endingIn(Map.of("n", 1L), Map.of("n", 1L, "rare", 2L)));
        Sql sql = session();

        sql.assertFails("SELECT * FROM `events$typed` WHERE id >= 9000").contains("Row 9000", "`v.rare`");
        sql.assertFails("SELECT v FROM `events$typed` WHERE v IS NOT NULL AND id >= 9000")
                .contains("`v.rare`");
        assertThat(sql.query("SELECT SUM(e.v.n) FROM `events$typed` e WHERE v IS NOT NULL"))
                .containsExactly("9001");
        Metrics.Run lenient = Metrics.run(
                sql, "SELECT v FROM `events$typed` /*+ OPTIONS('variant.on-mismatch' = 'null') */ WHERE id >= 9000");
        assertThat(lenient.rows()).containsExactly("+I[1]");
        assertThat(lenient.count("numVariantMismatches")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        {'a': 1.5}  | {'a': 1.25}             | SELECT e.v.a FROM copied e                      | `v.a`
        {'a': 1.5}  | {'a': 1.25}             | SELECT id FROM copied e WHERE e.v.a = 1.25      | `v.a`
        {'a': 1}    | {'a': '007'}            | SELECT e.v.a FROM copied e                      | `v.a`
        {'a': 1e3}  | {'a': 9007199254740993} | SELECT e.v.a FROM copied e                      | `v.a`
        {'a': true} | {'a': 'TRUE'}           | SELECT e.v.a FROM copied e                      | `v.a`
        {'a': [{'b': 1}]} | {'a': [{'c': 1}]} | SELECT e.v.a FROM copied e                      | `v.a[*].c`
        {'a': 1}    | {'a': 1, 'n': 5000000000} | SELECT v FROM copied                          | `v.n`
        """)
    void aCopyFailsOnDriftThatWouldChangeAValue(String before, String later, String query, String path)
            throws IOException {
        VariantTable table = events().addJson(WITH_N, before);
        Sql sql = session().run("CREATE TEMPORARY TABLE copied LIKE `events$typed`");
        table.addJson(WITH_N, later);

        sql.assertFails(query).contains("1.parquet", path);
        assertThat(sql.query(query.replace("copied", "`events$typed`").replace("e.v.a = 1.25", "id = 1")))
                .isNotEmpty();
    }

    @Test
    void aVersionKeepsItsViewWhateverTheOrderOfItsLog() throws IOException {
        VariantTable table = events();
        for (int file = 0; file < 40; file++) {
            table.addJson(VariantTable.UNSHREDDED, "{'k%d': 1}".formatted(file));
        }
        String view = view();
        Path first = Tables.logFile(lake.resolve("events"), 1, "json");
        for (long version = 2; version <= 40; version += 3) {
            Path other = Tables.logFile(lake.resolve("events"), version, "json");
            byte[] swapped = Files.readAllBytes(other);
            Files.write(other, Files.readAllBytes(first));
            Files.write(first, swapped);
        }

        assertThat(view()).isEqualTo(view);
        assertThat(view.split(",")).hasSizeBetween(8, 16);
    }

    @Test
    void anEarlierVersionHasItsOwnView() throws IOException {
        events().addJson(WITH_N, "{'n': 1}").addJson(WITH_N, "{'m': 'x'}");
        Sql sql = session();

        assertThat(typeOf(sql, "events@v1$typed", "v")).isEqualTo("ROW<`n` BIGINT>");
        assertThat(sql.query("SELECT v FROM `events@v1$TYPED`")).containsExactly("+I[1]");
        assertThat(sql.query("SELECT v FROM `events$typed`")).containsExactlyInAnyOrder("+I[null, 1]", "+I[x, null]");
    }

    @Test
    void likeAddsAKeyAndAWatermark() throws IOException {
        events().addJson(WITH_N, "{'n': 1000}", "{'n': 2000}", "{'n': 61000}");
        Sql sql = Sql.streaming().catalog(lake).run("""
            CREATE TABLE timed (
              ts AS TO_TIMESTAMP_LTZ(v.n, 3), WATERMARK FOR ts AS ts, n BIGINT PRIMARY KEY NOT ENFORCED
            ) WITH ('scan.mode' = 'bounded', 'fields.n.source' = 'v.n') LIKE lake.`default`.`events$typed`
            """);

        assertThat(
                        sql.query(
                                "SELECT COUNT(*) FROM TUMBLE(TABLE timed, DESCRIPTOR(ts), INTERVAL '1' MINUTE) GROUP BY window_start, window_end"))
                .containsExactlyInAnyOrder("2", "1");
    }

    @Test
    @Tag("flink-internals")
    void aCompiledPlanKeepsItsView(@TempDir Path output) throws Exception {
        VariantTable table = events().addJson(WITH_N, "{'n': 1}");
        String sink =
                "CREATE TEMPORARY TABLE sink (n BIGINT) WITH ('connector' = 'filesystem', 'format' = 'raw', 'path' = '%s')"
                        .formatted(output);
        String plan = session()
                .run(sink)
                .session()
                .compilePlanSql("INSERT INTO sink SELECT e.v.n FROM `events$typed` e WHERE e.v.n > 1")
                .asJsonString();
        table.addJson(WITH_N, "{'added': 'x', 'n': 2}");

        Sql later = session().run(sink);
        later.session().executePlan(PlanReference.fromJsonString(plan)).await();

        assertThat(later.query("SELECT n FROM sink")).containsExactly("2");
        assertThat(typeOf(later, "events$typed", "v")).contains("added");
    }

    @Test
    @Tag("flink-internals")
    void theCatalogHasTheFunctionsAndTheScanEvaluatesThem() throws IOException {
        events().addJson(WITH_N, "{'n': 1}", "{'n': 2.5}");
        Sql sql = session();
        String query = "SELECT id FROM events WHERE variant_get(v, '$.n', 'long') = 2";

        assertThat(sql.query(query)).containsExactly("1");
        assertThat(sql.session().explainSql(query)).doesNotContain("where=");
        assertThat(sql.query("SELECT VARIANT_TYPE_AGG(v) FROM events")).containsExactly("ROW<`n` DECIMAL(18, 1)>");
        assertThat(sql.query("SHOW USER FUNCTIONS"))
                .contains("variant_get", "variant_explode")
                .doesNotContain("variantget");
        assertThat(sql.run("USE CATALOG default_catalog")
                        .query("SELECT lake.`default`.is_variant_null(v) FROM lake.`default`.events"))
                .containsExactly("false", "false");
    }

    @Test
    void aMissingFileOfTheSampleIsNamed() throws IOException {
        events().addJson(WITH_N, "{'n': 1}");
        Files.delete(lake.resolve("events/0.parquet"));

        assertThatThrownBy(this::view)
                .hasStackTraceContaining(
                        "Data file 0.parquet of version 1, from which the typed view is inferred, is missing");
    }
}
