package io.flinkdelta.flink.table.function;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.bind.ColumnBinder;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.VariantExtraction;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.utils.EncodingUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compares the functions with the answers that Spark has written into tables. {@code e2e-tests/spark/write-answers}
 * makes those.
 */
@ExtendWith(SharedCluster.class)
class SparkAnswersTest {
    private static final Path CASTS = Tables.named("spark-variant-casts");
    private static final int FIRST_TYPE = 8;

    private static Sql inZone(String zone) {
        return Sql.batch()
                .set("table.local-time-zone", zone)
                .catalog(CASTS.getParent())
                .run("USE CATALOG lake");
    }

    /** The columns that are named after a type. */
    private static List<Column> answers(Sql sql) {
        List<Column> columns =
                sql.session().from("`spark-variant-casts`").getResolvedSchema().getColumns();
        return columns.subList(FIRST_TYPE, columns.size());
    }

    private static String call(String value, String path, Column answer) {
        return "try_variant_get(%s, '%s', '%s')".formatted(value, path, answer.getName());
    }

    @Test
    void eachTypeNameGivesSparksType() {
        Sql sql = inZone("UTC");
        assertThat(answers(sql))
                .hasSizeGreaterThan(25)
                .allSatisfy(answer -> assertThat(sql.session()
                                .sqlQuery("SELECT %s FROM `spark-variant-casts`".formatted(call("v", "$", answer)))
                                .getResolvedSchema()
                                .getColumnDataTypes()
                                .get(0)
                                .getLogicalType())
                        .isEqualTo(answer.getDataType().getLogicalType()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/Los_Angeles"})
    void everyKindOfValueAsEveryType(String zone) {
        Sql sql = inZone(zone);
        List<Column> answers = answers(sql);
        List<List<Object>> rows = sql.values(
                "SELECT kind, text, variant_get(holder, '$', 'string'), holder_text, %s FROM `spark-variant-casts` WHERE `zone` = '%s'"
                        .formatted(
                                answers.stream()
                                        .map(answer -> call("v", "$", answer) + ", "
                                                + EncodingUtils.escapeIdentifier(answer.getName()))
                                        .collect(joining(", ")),
                                zone));

        List<String> differences = new ArrayList<>();
        for (List<Object> row : rows) {
            for (int at = 2; at < row.size(); at += 2) {
                if (!Objects.equals(row.get(at), row.get(at + 1))) {
                    differences.add("%s '%s' as %s is %s, but in Spark %s"
                            .formatted(
                                    row.get(0),
                                    row.get(1),
                                    at == 2 ? "JSON" : answers.get(at / 2 - 2).getName(),
                                    row.get(at),
                                    row.get(at + 1)));
                }
            }
        }
        assertThat(rows).hasSizeGreaterThan(200);
        assertThat(differences).isEmpty();
    }

    /** A filter's calls are evaluated by the scan, on columns that Spark has shredded by kind. */
    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/Los_Angeles"})
    void theScanCastsShreddedValuesAlike(String zone) throws IOException {
        Sql sql = inZone(zone);
        List<Column> answers = answers(sql);
        String columns = answers.stream()
                .map(answer -> EncodingUtils.escapeIdentifier(answer.getName()))
                .collect(joining(", "));
        List<List<Object>> expected = sql.values(
                "SELECT kind, text, %s FROM `spark-variant-casts` WHERE `zone` = '%s'".formatted(columns, zone));

        assertThat(extract(answers, 2, "$", ZoneId.of(zone))).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(extract(answers, 3, "$.x", ZoneId.of(zone)))
                .filteredOn(row -> !row.get(1).equals("none"))
                .containsExactlyInAnyOrderElementsOf(expected.stream()
                        .filter(row -> !row.get(1).equals("none"))
                        .toList());
    }

    private static List<List<Object>> extract(List<Column> answers, int column, String path, ZoneId zone)
            throws IOException {
        DeltaTable table = Tables.open(Tables.named("spark-variant-kinds"));
        Snapshot snapshot = new DeltaLog(table).snapshot(0);
        List<LogicalType> types = new ArrayList<>(List.of(VarCharType.STRING_TYPE, VarCharType.STRING_TYPE));
        answers.forEach(answer -> types.add(answer.getDataType().getLogicalType()));
        List<VariantExtraction> calls = types.stream()
                .skip(2)
                .map(type -> new VariantExtraction(
                        List.of(column),
                        SparkPath.parse("", path),
                        FlinkTypes.ofVariantProjection(type),
                        new VariantRules(VariantRules.Kind.TRY_CAST, zone)))
                .toList();
        List<List<Integer>> projection = IntStream.range(0, types.size())
                .mapToObj(i -> List.of(i < 2 ? i : i + 2))
                .toList();
        ColumnBinding binding = new ColumnBinder(
                        table, snapshot, Scans.rowType(snapshot.schema()), Map.of(), VariantRules.VIEW)
                .with(calls)
                .bind(projection, List.of(), List.of());
        ScanSpec spec = Scans.spec(table, 0, Long.MAX_VALUE)
                .ofSnapshot(new VersionBinding(snapshot.metadata().id(), 0, null, binding));
        List<List<Object>> rows = new ArrayList<>();
        for (FileSlice file : Scans.files(spec)) {
            Scans.read(
                    spec, file, 0, row -> rows.add(Values.ofRow(row, RowType.of(types.toArray(LogicalType[]::new)))));
        }
        return rows;
    }

    @Test
    void nullsAndEntries() {
        Sql sql = inZone("UTC");
        String rows = "(SELECT * FROM `spark-variant-casts` WHERE `zone` = 'UTC')";

        assertThat(sql.query("SELECT DISTINCT is_variant_null(v), is_null FROM " + rows))
                .containsExactlyInAnyOrder("true, true", "false, false");
        assertThat(sql.query(
                        "SELECT text, CONCAT_WS(' ', CAST(pos AS STRING), `key`, COALESCE(VARIANT_TO_JSON(`value`), '')) FROM %s, LATERAL TABLE(variant_explode(v))"
                                .formatted(rows)))
                .hasSizeGreaterThan(10)
                .containsExactlyInAnyOrderElementsOf(sql.query(
                        "SELECT text, entry FROM %s CROSS JOIN UNNEST(entries) AS e (entry)".formatted(rows)));
    }

    @Test
    void paths() {
        Sql sql = inZone("UTC");

        assertThat(sql.query(
                        "SELECT `path`, variant_get(v, `path`, 'string') FROM `spark-variant-paths` WHERE is_valid"))
                .hasSizeGreaterThan(20)
                .containsExactlyInAnyOrderElementsOf(
                        sql.query("SELECT `path`, answer FROM `spark-variant-paths` WHERE is_valid"));
        assertThat(sql.query("SELECT `path` FROM `spark-variant-paths` WHERE NOT is_valid"))
                .hasSizeGreaterThan(5)
                .allSatisfy(path -> assertThatThrownBy(() -> SparkPath.parse("VARIANT_GET", path))
                        .hasMessageContaining("takes a path such as"));
    }
}
