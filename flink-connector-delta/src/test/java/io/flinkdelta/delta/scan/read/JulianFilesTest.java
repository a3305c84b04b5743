package io.flinkdelta.delta.scan.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.bind.ColumnBinder;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.testing.ParquetRows;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import io.flinkdelta.testing.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.RowType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of Spark 2, which count old times in the Julian calendar and name no zone. */
class JulianFilesTest {
    private static final ZoneId LOS_ANGELES = ZoneId.of("America/Los_Angeles");

    /** Noon on 1 June 1500 in Los Angeles, by the Julian calendar and an offset of eight hours. */
    private static final long STORED = Micros.of(Instant.parse("1500-06-11T20:00:00Z"));

    /** The same wall time, by the Gregorian calendar and the city's mean time. */
    private static final long MEANT = Micros.of(Instant.parse("1500-06-01T19:52:58Z"));

    private static final long RECENT = Micros.of(Instant.parse("2020-01-01T00:00:00Z"));

    @TempDir
    Path folder;

    /** Each time is in a row group of its own. */
    private void create(Map<String, String> footerKeys, long... times) throws IOException {
        Path file = new ParquetRows(
                        MessageTypeParser.parseMessageType(
                                "message m { required int64 id; required int64 v (TIMESTAMP(MICROS,true)); }"),
                        builder -> builder.withExtraMetaData(footerKeys).withRowGroupRowCountLimit(1))
                .write(
                        folder.resolve("old.parquet"),
                        times.length,
                        (row, i) -> row.append("id", (long) i).append("v", times[i]));
        new TestTable(folder)
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith("t", TestTable.fields("v:timestamp"), "", ""),
                        TestTable.add("old.parquet", Files.size(file), "'partitionValues':{}"));
    }

    private List<Object> read(String column, ZoneId zone, Predicate filter) throws IOException {
        RowType ddl = (RowType) Scans.type("ROW<" + column + ">");
        DeltaTable table = Tables.open(folder);
        ColumnBinding binding = new ColumnBinder(
                        table, new DeltaLog(table).snapshot(0), ddl, Map.of(), VariantRules.VIEW)
                .bind(List.of(List.of(0)), List.of(), List.of(List.of(0)));
        ScanPushdowns pushdowns = new ScanPushdowns(
                new ScanFilter(1, filter, 1, filter, null), SkippingMode.FULL, ScanPushdowns.NO_LIMIT, List.of());
        ScanSpec spec = new ScanSpec(
                table,
                new VersionBinding("t", 0, null, binding),
                zone,
                Long.MAX_VALUE,
                true,
                pushdowns,
                null,
                null,
                null);
        List<Object> values = new ArrayList<>();
        for (FileSlice slice : Scans.files(spec)) {
            Scans.read(spec, slice, 0, row -> values.add(Values.ofRow(row, ddl).get(0)));
        }
        return values;
    }

    private static Predicate equalTo(long micros) {
        return new Predicate.In(0, List.of(new Constant.OfLong(micros)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"v TIMESTAMP_LTZ(6)", "v TIMESTAMP(6)"})
    void theGivenZoneIsUsed(String column) throws IOException {
        create(Map.of("org.apache.spark.version", "2.4.8"), STORED, RECENT);

        assertThat(read(column, LOS_ANGELES, Predicate.TRUE)).containsExactly(MEANT, RECENT);
        assertThat(read(column, LOS_ANGELES, equalTo(MEANT))).containsExactly(MEANT);
    }

    @Test
    void theFilesOwnZoneComesFirst() throws IOException {
        create(Map.of("org.apache.spark.legacyDateTime", "", "org.apache.spark.timeZone", LOS_ANGELES.getId()), STORED);

        assertThat(read("v TIMESTAMP_LTZ(6)", ZoneId.of("Asia/Tokyo"), Predicate.TRUE))
                .containsExactly(MEANT);
        assertThat(read("v TIMESTAMP_LTZ(6)", null, Predicate.TRUE)).containsExactly(MEANT);
    }

    @Test
    void withoutAZoneAnOldTimeIsNeitherGuessedNorSkipped() throws IOException {
        create(Map.of("org.apache.spark.version", "2.4.8"), STORED, RECENT);

        for (Predicate filter : List.of(Predicate.TRUE, equalTo(MEANT))) {
            assertThatThrownBy(() -> read("v TIMESTAMP_LTZ(6)", null, filter))
                    .isInstanceOf(DeltaReadException.class)
                    .hasMessageContainingAll("old.parquet", "`v`", "'partition.time-zone'")
                    .hasMessageNotContaining("backup");
        }
        assertThat(read("id BIGINT", null, Predicate.TRUE)).containsExactly(0L, 1L);
    }

    @Test
    void recentTimesNeedNoZone() throws IOException {
        create(Map.of("org.apache.spark.version", "2.4.8"), RECENT);

        assertThat(read("v TIMESTAMP_LTZ(6)", null, Predicate.TRUE)).containsExactly(RECENT);
    }
}
