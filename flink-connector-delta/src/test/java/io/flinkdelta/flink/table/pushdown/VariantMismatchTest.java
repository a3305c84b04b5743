package io.flinkdelta.flink.table.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.VariantTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.variant.Variant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Skipping neither hides a value that does not fit its view, nor costs more because such a value would be an error. */
@ExtendWith(SharedCluster.class)
class VariantMismatchTest {

    private static final String COLUMNS = "id BIGINT, v ROW<kind STRING, n INT>";

    @TempDir
    Path folder;

    private static String shredded(String typeOfN) {
        return VariantTable.shredded(VariantTable.object(
                VariantTable.place("kind", "optional binary typed_value (STRING);"),
                VariantTable.place("n", "optional " + typeOfN + ";")));
    }

    /** The writer shreds a number only if it has the column's very type. */
    private static Variant document(Object n) {
        return Documents.encode(Map.of("n", n));
    }

    private static Object value(String text) {
        return text.matches("\\d+") ? Long.valueOf(text) : text.contains(".") ? new BigDecimal(text) : text;
    }

    /** Four row groups of five pages, with even numbers only. The last has a value that does not fit. */
    @ParameterizedTest
    @CsvSource({"t.v.n = 250 AND id < 300, 1, 3, 380", "t.v.n = 251 AND id < 300, 0, 4, 400"})
    void bothSettingsSkipTheSameRowGroupsAndPages(String filter, int rows, long skippedGroups, long skippedRows)
            throws IOException {
        VariantTable.create(folder)
                .with(builder -> builder.withRowGroupRowCountLimit(100)
                        .withMinRowCountForPageSizeCheck(1)
                        .withPageRowCountLimit(20)
                        .withDictionaryEncoding(false)
                        .withBloomFilterNDV("v.typed_value.n.typed_value", 10_000))
                .add(
                        shredded("int64 typed_value"),
                        LongStream.range(0, 400)
                                .mapToObj(i -> document(i == 399 ? "n/a" : 2 * i))
                                .toList());

        for (String setting : List.of("fail", "null")) {
            Metrics.Run run = Metrics.run(
                    Sql.batch().declare(folder, COLUMNS, "variant.on-mismatch=" + setting),
                    "SELECT id FROM t WHERE " + filter);

            assertThat(run.rows()).hasSize(rows);
            assertThat(run.count("numRowGroupsSkipped")).isEqualTo(skippedGroups);
            assertThat(run.count("numRowsSkipped")).isEqualTo(skippedRows);
        }
    }

    /** The other values alone would let the bounds, the dictionary or the bloom filter rule the row group out. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            int64 typed_value                | 10    | 3000000000 | t.v.n > 100
            int64 typed_value                | 10    | 3000000000 | t.v.n = 5
            int64 typed_value                | 10    | n/a        | t.v.n > 100
            int32 typed_value (DECIMAL(9,1)) | 10.0  | 12.5       | t.v.n > 10 AND t.v.n < 20
            int64 typed_value                | 10    | 3000000000 | (t.v.n < 5) IS NOT TRUE
            """)
    void noIndexHidesAMismatch(String type, String fitting, String misfit, String filter) throws IOException {
        Stream<String> numbers = Stream.of(fitting, misfit, fitting.replace('1', '2'))
                .flatMap(n -> Stream.generate(() -> n).limit(50));
        VariantTable.create(folder)
                .add(shredded(type), numbers.map(n -> document(value(n))).toList());

        Sql.batch()
                .declare(folder, COLUMNS)
                .assertFails("SELECT COUNT(*) FROM t WHERE " + filter)
                .contains("Row 50", "`v.n`", "variant.on-mismatch");
    }

    @Test
    void norDoTheLogsBounds() {
        Sql sql = Sql.batch().declare(Tables.named("spark-variant-log-statistics"), "id BIGINT, v ROW<seq TINYINT>");

        sql.assertFails("SELECT id FROM t WHERE t.v.seq = -1").contains("`v.seq`");
    }

    /** In the shredded file, statistics decide the rows of each kind without reading them. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMismatchFailsOnlyARowThatTheRestOfTheFilterLeavesOpen(boolean isShredded) throws IOException {
        VariantTable.create(folder)
                .with(builder -> builder.withRowGroupRowCountLimit(1))
                .addJson(
                        isShredded ? shredded("int64 typed_value") : VariantTable.UNSHREDDED,
                        "{'kind': 'order', 'n': 7}",
                        "{'kind': 'note', 'n': 'n/a'}",
                        "42");
        Sql sql = Sql.batch().declare(folder, COLUMNS);

        assertThat(sql.query("SELECT t.v.n FROM t WHERE t.v.n > 0 AND t.v.kind = 'order'"))
                .containsExactly("7");
        assertThat(sql.query("SELECT id FROM t WHERE MOD(t.v.n, 2) = 1 AND UPPER(t.v.kind) = 'ORDER'"))
                .containsExactly("0");
        sql.assertFails("SELECT id FROM t WHERE t.v.n > 0 AND t.v.kind = 'note'")
                .contains("Row 1", "`v.n`");
        sql.assertFails("SELECT t.v.n FROM t WHERE t.v.n > 0 OR id = 1").contains("Row 1", "`v.n`");
    }

    @Test
    void aCountOrALimitOfAFieldReadsItsValues() throws IOException {
        VariantTable.create(folder).addJson(shredded("int64 typed_value"), "{'n': 3000000000}");
        Sql sql = Sql.batch().declare(folder, COLUMNS);

        assertThat(sql.query("SELECT COUNT(*) FROM t")).containsExactly("1");
        sql.assertFails("SELECT COUNT(t.v.n) FROM t").contains("`v.n`");
        sql.assertFails("SELECT t.v.n FROM t LIMIT 1").contains("`v.n`");
    }
}
