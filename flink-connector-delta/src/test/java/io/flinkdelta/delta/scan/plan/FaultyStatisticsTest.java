package io.flinkdelta.delta.scan.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.expr.ComparisonOperator;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.bind.ColumnBinder;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Statistics as writers get them wrong. No data file exists: only planning runs. */
class FaultyStatisticsTest {
    @TempDir
    Path folder;

    /** Takes the statistics of a column {@code c}, and one value of it, as a partition value spells it. */
    private boolean mayHold(String type, String statistics, String value) throws IOException {
        new TestTable(folder)
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith("faulty", TestTable.fields("c:" + type), "", ""),
                        TestTable.add("f", 1, "'partitionValues':{},'stats':'" + statistics.replace("'", "\\'") + "'"));
        DeltaTable table = Tables.open(folder);
        Snapshot snapshot = new DeltaLog(table.withChecksums(false)).snapshot(0);
        Field field = snapshot.schema().fields().get(1);
        Constant constant = new PartitionValueParser(
                        List.of(new ColumnBinding.PartitionColumn(field, (ColumnType.Primitive) field.type())),
                        ZoneOffset.UTC)
                .parse(Map.of("c", value))
                .get(0);
        Predicate isValue = new Predicate.And(List.of(
                new Predicate.Compare(0, ComparisonOperator.AT_LEAST, constant),
                new Predicate.Compare(0, ComparisonOperator.AT_MOST, constant)));
        ColumnBinding binding = new ColumnBinder(
                        table, snapshot, Scans.rowType(snapshot.schema()), Map.of(), VariantRules.VIEW)
                .bind(List.of(), List.of(), List.of(List.of(1)));
        ScanPushdowns pushdowns = new ScanPushdowns(
                new ScanFilter(1, isValue, 0, Predicate.TRUE, null),
                SkippingMode.FULL,
                ScanPushdowns.NO_LIMIT,
                List.of());
        return !Scans.files(new ScanSpec(
                        table,
                        new VersionBinding("faulty", 0, null, binding),
                        ZoneOffset.UTC,
                        1,
                        false,
                        pushdowns,
                        null,
                        null,
                        null))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            long          | 1                           | 5                            | 5                            | true
            long          | 1                           | 5                            | 6                            | false
            long          | 1                           | '5'                          | 6                            | true
            long          | 1                           | 5.5                          | 6                            | true
            long          | 1                           | null                         | 0                            | false
            long          | 9                           | 5                            | 20                           | true
            integer       | 1                           | 99999999999                  | 7                            | true
            date          | '2024-01-01'                | 'soon'                       | 2025-01-01                   | true
            double        | 0.1                         | 0.1                          | 0.10000000149011612          | true
            double        | 0.1                         | 0.1                          | 0.11                         | false
            double        | 'NaN'                       | 'NaN'                        | 1                            | true
            decimal(38,2) | 0                           | 1.2345678901234567E19        | 12345678901234567890.99      | true
            decimal(38,2) | 0                           | 1.2345678901234567E19        | 12345679000000000000         | false
            decimal(9,2)  | 0                           | 1E999999999                  | 1                            | true
            timestamp     | '2024-01-01T00:00:00Z'      | '2024-01-01T00:00:00.001Z'   | 2024-01-01T00:00:00.001999Z  | true
            timestamp     | '2024-01-01T00:00:00Z'      | '2024-01-01T00:00:00.001Z'   | 2024-01-01T00:00:00.003Z     | false
            timestamp     | '2024-01-01T00:00:00'       | '2024-01-01T00:00:00'        | 2024-01-01T08:00:00Z         | true
            timestamp     | '1971-01-01T00:00:00-00:44' | '1971-01-01T00:00:00-00:44'  | 1971-01-01T00:44:30Z         | true
            string        | 'a'                         | 'b'                          | ba                           | false
            string        | 'a'                         | 'b\uFFFD'                    | b😀                           | true
            string        | 'a'                         | 'b\uFFFD'                    | c                            | false
            string        | 'a'                         | 'abcdefghijklmnopqrstuvwxyz012345' | abcdefghijklmnopqrstuvwxyz0123456 | true
            binary        | 'a'                         | 'b'                          | z                            | true
            """)
    void boundsAreWidenedOrDropped(String type, String min, String max, String value, boolean isRead)
            throws IOException {
        String statistics =
                "{'numRecords':2,'minValues':{'c':%s},'maxValues':{'c':%s},'nullCount':{'c':0}}".formatted(min, max);

        assertThat(mayHold(type, statistics, value)).isEqualTo(isRead);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'maxValues':{'c':5}}                                       | false
            {'maxValues':{'c':5}                                        | true
            {'maxValues':{'C':5}}                                       | true
            {'maxValues':{'c':{'d':5}}}                                 | true
            {'maxValues':[5]}                                           | true
            {'numRecords':2,'nullCount':{'c':2}}                        | false
            {'numRecords':2,'nullCount':{'c':2},'maxValues':{'c':9}}    | true
            {'numRecords':-1,'nullCount':{'c':-1}}                      | true
            {'nullCount':{'c':2}}                                       | true
            null                                                        | true
            ""                                                          | true
            """)
    void onlyWellFormedStatisticsAreTrusted(String statistics, boolean isRead) throws IOException {
        assertThat(mayHold("long", statistics, "7")).isEqualTo(isRead);
    }
}
