package io.flinkdelta.flink.table.pushdown;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.VariantTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A filter that the readers take over must keep the same rows for which Flink computes it as true in a SELECT. */
@ExtendWith(SharedCluster.class)
class FiltersTest {
    private static final String COLUMNS = """
            twice AS id * 2,
            pos BIGINT METADATA FROM 'row-index' VIRTUAL,
            id BIGINT,
            v ROW<b TINYINT, i INT, l BIGINT, d DECIMAL(9, 2), wide DECIMAL(30, 2), x DOUBLE, ok BOOLEAN, s STRING,
                `day` DATE, ts TIMESTAMP_LTZ(6), ntz TIMESTAMP(3), nanos TIMESTAMP(9), r ROW<n INT>, xs ARRAY<INT>,
                  bin BYTES>""";

    /** The filters that become a predicate come first, and then those that run as Flink's generated code. */
    private static final List<String> TAKEN = List.of(
            "v.i = 1",
            "v.i <> 1",
            "1 < v.i",
            "v.b <= 1",
            "v.l >= 5000000000",
            "v.i BETWEEN -1 AND 1",
            "v.i NOT BETWEEN 0 AND 1",
            "v.i IN (2, -1, 0)",
            "v.l NOT IN (0, 2, 5000000000)",
            "v.d = 1.5",
            "v.d > 1",
            "v.i = 1 OR v.s = 'é' OR v.i = 2",
            "NOT (v.i = 1 AND v.ok)",
            "v.ok",
            "NOT v.ok",
            "v.s = ''",
            "v.s IN ('a', 'é', '😀', 'ab ')",
            "v.s < 'ﬁ'",
            "v.s >= 'a' AND v.s <> 'ab'",
            "v.`day` > DATE '1969-12-31'",
            "v.ntz <= TIMESTAMP '2024-03-10 02:30:00.001'",
            "v.ts < CAST('2024-03-10 11:30:00.001' AS TIMESTAMP_LTZ(6))",
            "v.bin = X'80'",
            "v.bin < X'80'",
            "v.r IS NULL",
            "v.r IS NOT NULL AND v.r.n IS NULL",
            "v.xs IS NULL",
            "id > 20 AND v.i >= 0",
            "twice > 30",
            "v.i < 1.5",
            "v.i < 5000000000",
            "v.d >= 1.505",
            "v.wide > 1.5",
            "v.x > 1.5",
            "v.x <= 1e0",
            "v.x <> 1e0",
            "v.x IN (1, 2)",
            "COALESCE(v.i, v.b, 0) = 1",
            "v.i IS DISTINCT FROM v.b",
            "FLOOR(v.ntz TO HOUR) = TIMESTAMP '2024-03-10 02:00:00'",
            "v.i < v.b",
            "v.i + v.l = 2 OR v.ok IS NOT TRUE",
            "v.s LIKE 'a%'",
            "v.s NOT LIKE '_'",
            "UPPER(v.s) = 'É' AND id < 50",
            "CHAR_LENGTH(v.s) = 1 OR v.i = 1",
            "v.nanos > TIMESTAMP '2024-03-10 02:30:00.001000'",
            "v.ts > TIMESTAMP '2024-03-10 11:00:00'",
            "CAST(v.ts AS STRING) LIKE '% 11:%'",
            "MONTH(v.`day`) = 12",
            "CARDINALITY(v.xs) = 2",
            "v.i <> 0 AND 2 / v.i = 1");

    /** Flink keeps all or part of these. */
    private static final List<String> LEFT = List.of(
            "pos < 9 AND v.i = 1",
            "TRIM(v.s) = 'ab' AND v.i >= 0",
            "v.xs[1] = 1",
            "v.x IN (0, 2)",
            "v.x NOT IN (0e0, 1e0)",
            "CASE WHEN v.ok THEN v.i ELSE v.b END > 0",
            "isNumber(v.s) AND CAST(v.s AS INT) > 1",
            "v.ts < CURRENT_TIMESTAMP AND RAND(1) < 2 AND v.s LIKE 'a%'");

    @TempDir
    static Path folder;

    /** Guards a cast. */
    public static final class IsNumber extends ScalarFunction {
        private static final long serialVersionUID = 1L;

        public boolean eval(String text) {
            return text != null && text.matches("\\d+");
        }
    }

    @BeforeAll
    static void writeTable() throws IOException {
        List<Object> times = List.of(
                "2024-03-10T02:30:00.001", "2024-03-10T02:30:00.001000001", "2024-03-10T01:00:00", "1969-12-31");
        List<Object> decimals = List.of("1.5", "1.51", "1", "-2");
        Map<String, List<?>> choices = new TreeMap<>(Map.of(
                "b", List.of(0, 1, 2),
                "i", List.of(-1, 0, 1, 2),
                "l", List.of(0, 1, 2, 5_000_000_000L),
                "x", List.of(0.0, -0.0, 1.0, 2.0, Double.NaN),
                "ok", List.of(true, false),
                "s", List.of("", "a", "ab", "ab ", "é", "ﬁ", "😀", "7"),
                "day", List.of("1969-12-31", "1970-01-01"),
                "r", List.of(Map.of(), Map.of("n", 1)),
                "xs", List.of(List.of(1, 2), List.of())));
        choices.putAll(Map.of("d", decimals, "wide", decimals, "ts", times, "ntz", times, "nanos", times));
        choices.put(
                "bin",
                Stream.of(0, 1, 128)
                        .map(bits -> ByteBuffer.wrap(new byte[] {bits.byteValue()}))
                        .toList());
        Random random = new Random(1);
        List<Object> rows = new ArrayList<>();
        for (int row = 0; row < 200; row++) {
            Map<String, Object> document = new HashMap<>();
            choices.forEach((key, values) -> {
                if (random.nextInt(5) > 0) {
                    document.put(key, values.get(random.nextInt(values.size())));
                }
            });
            rows.add(row % 17 == 3 ? null : Documents.encode(document));
        }
        VariantTable.create(folder).add(VariantTable.UNSHREDDED, rows);
    }

    private static Sql declare(Sql sql) {
        sql.session().createTemporarySystemFunction("isNumber", IsNumber.class);
        return sql.set("table.local-time-zone", "Asia/Tokyo").declare(folder, COLUMNS, "scan.mode=bounded");
    }

    private static void assertSameRowsAsFlink(Sql sql, List<String> filters) {
        List<String> expected = new ArrayList<>();
        for (List<Object> row : sql.values("SELECT id, " + String.join(", ", filters) + " FROM t")) {
            IntStream.range(0, filters.size())
                    .filter(i -> Boolean.TRUE.equals(row.get(i + 1)))
                    .forEach(i -> expected.add(i + ", " + row.get(0)));
        }
        List<String> actual = sql.query(IntStream.range(0, filters.size())
                .mapToObj(i -> "SELECT %d, id FROM t WHERE %s".formatted(i, filters.get(i)))
                .collect(joining(" UNION ALL ")));

        for (int i = 0; i < filters.size(); i++) {
            String prefix = i + ", ";
            assertThat(actual.stream().filter(row -> row.startsWith(prefix)))
                    .as(filters.get(i))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(expected.stream()
                            .filter(row -> row.startsWith(prefix))
                            .toList());
        }
    }

    @Test
    void takenFiltersLeaveNothingAboveTheScan() {
        Sql sql = declare(Sql.batch());

        assertSameRowsAsFlink(sql, TAKEN);
        assertThat(TAKEN)
                .allSatisfy(filter -> assertThat(sql.session().explainSql("SELECT v.l FROM t WHERE " + filter))
                        .as(filter)
                        .contains("project=[v_l]")
                        .doesNotContain("where="));
    }

    @Test
    @Tag("flink-internals")
    void theOthersStayWithFlink() {
        Sql sql = declare(Sql.batch());

        assertSameRowsAsFlink(sql, LEFT);
        assertThat(LEFT)
                .allSatisfy(filter -> assertThat(sql.session().explainSql("SELECT id FROM t WHERE " + filter))
                        .as(filter)
                        .contains("where="));
    }

    @Test
    void partitionColumnsAndDeletedRows() {
        Sql sql = Sql.batch().declare(Tables.named("spark-variant-nested"), "id BIGINT, p INT, r ROW<n INT>");

        assertSameRowsAsFlink(sql, List.of("p = 1", "p = 0 OR r.n > 9", "MOD(p + id, 3) = 0", "id < 10"));
    }

    /** The planner merges these scans, and pushes the filter again into a new source. */
    @Test
    void scansWithOneFilterAndOtherProjections() {
        Sql sql = declare(Sql.batch());
        String filter = " FROM t WHERE v.i = 1 AND v.s LIKE 'a%'";
        List<String> queries = Stream.of("v.l", "v.r.n", "CASE WHEN v.r IS NULL THEN 1 END", "pos", "id")
                .map(column -> "SELECT CAST(" + column + " AS BIGINT)" + filter)
                .toList();

        assertThat(sql.query(String.join(" UNION ALL ", queries)))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(queries.stream()
                        .flatMap(query -> sql.query(query).stream())
                        .toList());
    }

    @Test
    @Tag("flink-internals")
    void aCompiledPlanKeepsItsFilter(@TempDir Path out) throws Exception {
        String query = Stream.concat(
                        TAKEN.stream(),
                        Stream.of(
                                "v.i IN (1, 2) AND v.s LIKE 'a%' AND v.ts < TIMESTAMP '2024-03-10 11:00:00'",
                                "pos < 9 AND v.i = 1", "v.x IN (0, 2)"))
                .map(filter -> "SELECT id, v.l FROM t WHERE " + filter)
                .collect(joining(" UNION ALL "));
        Sql sql = declare(Sql.streaming());
        sql.session()
                .executeSql("CREATE TABLE o (id BIGINT, l BIGINT) WITH ('connector' = 'filesystem', 'path' = '%s',"
                                .formatted(out)
                        + " 'format' = 'csv', 'csv.null-literal' = 'null')");
        String plan = sql.session().compilePlanSql("INSERT INTO o " + query).asJsonString();

        Sql.streaming()
                .set("table.local-time-zone", "Asia/Tokyo")
                .session()
                .executePlan(PlanReference.fromJsonString(plan))
                .await();

        assertThat(plan).contains("FilterPushDown");
        assertThat(sql.query("SELECT * FROM o")).isNotEmpty().containsExactlyInAnyOrderElementsOf(sql.query(query));
    }

    /** Here the planner pushes the filter after the projection, so its positions count in that. */
    @Test
    void underAWatermark() {
        String query = "SELECT pos, v.l, placed FROM t WHERE v.s LIKE 'a%' AND v.r.n = 1 AND id > 9";
        String columns = COLUMNS + ", placed AS COALESCE(v.ntz, TIMESTAMP '2000-01-01 00:00:00.000')";
        Sql sql = Sql.streaming().declare(folder, columns + ", WATERMARK FOR placed AS placed", "scan.mode=bounded");

        assertThat(sql.query(query))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        Sql.batch().declare(folder, columns).query(query));
        assertThat(sql.session().explainSql(query)).contains("filter=[and(").doesNotContain("where=");
    }

    /** Flink's own IN looks byte arrays up by their identity, and so finds none. */
    @Test
    void aListOfBytesMatchesAsItsEqualitiesDo() {
        Sql sql = declare(Sql.batch());

        assertThat(sql.query("SELECT id FROM t WHERE v.bin IN (X'00', X'80')"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(sql.query("SELECT id FROM t WHERE v.bin <> X'01'"));
    }

    private static String evenNumbers(int count) {
        return IntStream.range(0, count).mapToObj(i -> Integer.toString(2 * i)).collect(joining(", "));
    }

    /** A much longer list overflows the planner's stack before any source sees it. VALUES is the way around. */
    @Test
    void longLists() {
        Sql sql = declare(Sql.batch());
        String query = "SELECT COUNT(*), MIN(id) FROM t WHERE id %s (%s)";

        assertThat(sql.query(query.formatted("IN", evenNumbers(150)))).containsExactly("100, 0");
        assertThat(sql.query(query.formatted("NOT IN", evenNumbers(150)))).containsExactly("100, 1");
        assertThat(sql.query(query.formatted("IN", "VALUES " + evenNumbers(1500))))
                .containsExactly("100, 0");
    }

    @Test
    @Tag("flink-internals")
    void aFilterThatThrowsNamesItsRow() {
        declare(Sql.batch())
                .assertFails("SELECT id FROM t WHERE CAST(v.s AS INT) > 1")
                .contains("The filter", "failed on row", "0.parquet");
    }

    @Test
    @Tag("flink-internals")
    void theSessionZoneIsTheOneOfTheRun() {
        Sql sql = declare(Sql.batch());
        String query = "SELECT id FROM t WHERE v.ts > TIMESTAMP '2024-03-10 02:00:00'";
        Table table = sql.session().sqlQuery(query);
        List<String> inTokyo = Sql.text(table.execute());

        sql.set("table.local-time-zone", "UTC");

        assertThat(Sql.text(table.execute()))
                .hasSizeLessThan(inTokyo.size())
                .containsExactlyInAnyOrderElementsOf(sql.query(query));
    }
}
