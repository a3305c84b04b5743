package io.flinkdelta.flink.table.pushdown;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.VariantTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.variant.Variant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls of {@code VARIANT_GET} in a filter. With skipping off, Flink evaluates them, and must get the same rows. */
@Tag("flink-internals")
@ExtendWith(SharedCluster.class)
class VariantFilterTest {
    private static final String COLUMNS = "id BIGINT, v VARIANT";

    private static final String SHREDDED = VariantTable.shredded(VariantTable.object(
            VariantTable.place("kind", "optional binary typed_value (STRING);"),
            VariantTable.place("n", "optional int64 typed_value;")));

    @TempDir
    Path folder;

    private static Sql declare(Path table, String columns, String... options) {
        return Sql.batch().run("LOAD MODULE delta").declare(table, columns, options);
    }

    /** Returns the part of the plan that names the scan's projection and what stays with Flink. */
    private static String plan(Sql sql, String query) {
        return sql.session().explainSql(query).split("== Optimized Execution Plan ==", -1)[1];
    }

    /** The table has five files, each shredded in its own way. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        VARIANT_GET(v, '$.usr.name', 'STRING') = 'Ann'                                       | true
        try_variant_get(v, '$.n', 'int') BETWEEN 2 AND 40 OR id = 0                          | true
        try_variant_get(v, '$.n', 'double') > 1.5 AND UPPER(variant_get(v, '$.kind', 'string')) <> 'X' | true
        variant_get(variant_get(v, '$.usr'), '$.name', 'string') IN ('Ann', 'Cy')            | true
        variant_get(v, '$.tags[1]') IS NOT NULL                                              | true
        try_variant_get(v, '$.usr', 'struct<name: string>') IS NULL                          | true
        variant_get(v, '$', 'string') LIKE '{%Ann%'                                          | true
        variant_get(v, CONCAT('$.tags[', CAST(MOD(id, 2) AS STRING), ']')) IS NULL AND id > 3 | false
        COALESCE(variant_get(v, '$.usr.name', 'string'), 'Ann') = 'Ann'                      | false
        """)
    void theScanGivesFlinksRows(String filter, boolean isLeftToScan) {
        Sql sql = declare(Tables.named("spark-variant-shredded"), COLUMNS);
        String query = "SELECT id FROM t WHERE " + filter;

        assertThat(plan(sql, query).contains("where=")).as(plan(sql, query)).isEqualTo(!isLeftToScan);
        assertThat(Metrics.runBothWays(sql, query).rows()).hasSizeBetween(1, 59);
    }

    @Test
    void rowGroupsAndPagesAreSkipped() throws IOException {
        VariantTable.create(folder)
                .with(builder -> builder.withRowGroupRowCountLimit(100)
                        .withMinRowCountForPageSizeCheck(1)
                        .withPageRowCountLimit(20))
                .add(
                        SHREDDED,
                        LongStream.range(0, 400)
                                .mapToObj(n -> Documents.encode(Map.of("n", n)))
                                .toList());

        for (String function : List.of("VARIANT_GET", "TRY_VARIANT_GET")) {
            Metrics.Run run = Metrics.runBothWays(
                    declare(folder, COLUMNS),
                    "SELECT id, VARIANT_TO_JSON(v) FROM t WHERE %s(v, '$.n', 'int') = 250".formatted(function));

            assertThat(run.rows()).containsExactly("250, {\"n\":250}");
            assertThat(run.count("numRowGroupsSkipped")).isEqualTo(3);
            assertThat(run.count("numRowsSkipped")).isEqualTo(380);
        }
    }

    @Test
    void filesAreSkippedAsForAView() {
        Path table = Tables.named("spark-variant-log-statistics");
        Metrics.Run view =
                Metrics.run(declare(table, "id BIGINT, v ROW<seq BIGINT>"), "SELECT id FROM t WHERE t.v.seq < 3");
        Metrics.Run call = Metrics.runBothWays(
                declare(table, COLUMNS), "SELECT id FROM t WHERE variant_get(v, '$.seq', 'long') < 3");

        assertThat(call.rows()).isNotEmpty().containsExactlyInAnyOrderElementsOf(view.rows());
        assertThat(call.count("numFilesSkippedByStatistics"))
                .isPositive()
                .isEqualTo(view.count("numFilesSkippedByStatistics"));
    }

    /**
     * A cast of the bounds must not skip 1.99 for the value 1, or a wall-clock time for its instant in another zone.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        try_variant_get(holder, '$.x', 'int') = 1 AND kind = 'decimal183'                                              | 1.99
        try_variant_get(holder, '$.x', 'timestamp_ntz') = TIMESTAMP '2024-02-28 17:02:03.123456' AND kind = 'timestamp' | 2024-02-29 01:02:03.123456
        try_variant_get(v, '$', 'date') = DATE '2024-11-03' AND kind = 'timestamp'                                      | 2024-11-03 09:30:00.12
        """)
    void boundsFollowSparksCasts(String filter, String text) {
        Sql sql = declare(Tables.named("spark-variant-kinds"), "kind STRING, text STRING, v VARIANT, holder VARIANT")
                .set("table.local-time-zone", "America/Los_Angeles");

        assertThat(Metrics.runBothWays(sql, "SELECT text FROM t WHERE " + filter)
                        .rows())
                .containsExactly(text);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailedCastIsAnErrorOnlyWhereItDecidesTheFilter(boolean isShredded) throws IOException {
        VariantTable.create(folder)
                .addJson(
                        isShredded ? SHREDDED : VariantTable.UNSHREDDED,
                        "{'kind': 'order', 'n': 7.9}",
                        "{'kind': 'note', 'n': 'n/a'}");
        Sql sql = declare(folder, COLUMNS, "variant.on-mismatch=null");
        String isOrder = "variant_get(v, '$.kind', 'string') = 'order'";
        String isSeven = "variant_get(v, '$.n', 'int') = 7";

        assertThat(sql.query("SELECT id FROM t WHERE " + isSeven + " AND " + isOrder))
                .containsExactly("0");
        assertThat(sql.query("SELECT id FROM t WHERE CASE WHEN " + isOrder + " THEN " + isSeven + " ELSE id > 5 END"))
                .containsExactly("0");
        assertThat(sql.query("SELECT id FROM t WHERE IF(" + isOrder + ", variant_get(v, '$.n', 'int'), 0) = 7"))
                .containsExactly("0");
        sql.assertFails("SELECT id FROM t WHERE " + isSeven).contains("Row 1", "0.parquet", "`v.n`", "TRY_VARIANT_GET");
        Metrics.Run lenient = Metrics.run(sql.declare(folder, COLUMNS), "SELECT id FROM t WHERE try_" + isSeven);
        assertThat(lenient.rows()).containsExactly("0");
        assertThat(lenient.count("numVariantMismatches")).isZero();
    }

    @Test
    void onAFieldOfAViewAndInScansThatFlinkMerges() throws IOException {
        VariantTable.create(folder)
                .addJson(SHREDDED, "{'n': 1, 'o': {'a': 2}}", "{'n': 3, 'o': [4]}", "{'n': 5, 'o': {'a': 2.5}}");
        Sql sql = declare(folder, "id BIGINT, v ROW<n INT, o VARIANT>");
        String filtered = "(SELECT id, t.v.n AS n FROM t WHERE variant_get(t.v.o, '$.a', 'int') = 2)";

        assertThat(plan(sql, filtered)).doesNotContain("where=");
        assertThat(sql.query("SELECT id FROM %s UNION ALL SELECT n FROM %1$s".formatted(filtered)))
                .containsExactlyInAnyOrder("0", "2", "1", "5");
    }

    @Test
    void inAChangelogAndALookup() {
        Path table = Tables.named("spark-variant-history");
        String filter = " WHERE CHAR_LENGTH(variant_get(v, '$', 'string')) > 2 AND MOD(id, 2) = 0";
        List<List<Object>> expected =
                declare(table, COLUMNS, "scan.skipping.enabled=false").values("SELECT id FROM t" + filter);
        Sql stream = Sql.streaming().run("LOAD MODULE delta");

        stream.declare(table, COLUMNS, "scan.on-change=changelog", "scan.starting-version=0", "scan.mode=bounded");
        assertThat(Sql.Changed.fold(stream.changes("SELECT id FROM t" + filter)))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected);

        stream.declare(table, COLUMNS, "scan.mode=bounded")
                .run("CREATE VIEW probes AS SELECT id AS k, PROCTIME() AS p FROM t");
        assertThat(stream.values("SELECT id FROM probes JOIN t FOR SYSTEM_TIME AS OF p ON k = id" + filter))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    /** Flink must be able to create it. */
    public static final class Own extends ScalarFunction {
        public String eval(@DataTypeHint("VARIANT") Variant unused, String path, String type) {
            return path + type;
        }
    }

    @Test
    void aUsersFunctionOfTheSameNameIsNotReplaced() {
        Sql sql = declare(Tables.named("spark-variant-shredded"), COLUMNS);
        sql.session().createTemporarySystemFunction("variant_get", Own.class);

        assertThat(sql.query("SELECT COUNT(*) FROM t WHERE variant_get(v, '$.a', 'string') = '$.astring'"))
                .containsExactly("60");
    }

    /** Once a Flink can write the type, the names without underscores must also resolve when a plan is loaded. */
    @Test
    void flinkCompilesNoPlanWithAVariant() {
        Sql sql = declare(Tables.named("spark-variant-shredded"), COLUMNS)
                .run("CREATE TABLE sink (id BIGINT) WITH ('connector' = 'blackhole')");

        assertThatThrownBy(() -> sql.session()
                        .compilePlanSql("INSERT INTO sink SELECT id FROM t WHERE variant_get(v, '$.n', 'int') = 1")
                        .asJsonString())
                .hasStackTraceContaining("Unable to serialize logical type 'VARIANT'");
    }
}
