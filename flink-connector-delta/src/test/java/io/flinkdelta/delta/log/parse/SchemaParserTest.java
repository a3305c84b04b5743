package io.flinkdelta.delta.log.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.testing.ParquetRows;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaParserTest {
    private static final String POINT =
            "{'type':'udt','pyClass':'shapes.PointUDT','serializedClass':'x','sqlType':{'type':'struct','fields':[{'name':'x','type':'long','nullable':false,'metadata':{}}]}}";

    @TempDir
    Path folder;

    private static String field(String name, String type, String metadata) {
        return "{'name':'%s','type':%s,'nullable':true,'metadata':{%s}}".formatted(name, type, metadata);
    }

    private static String mapped(String name, String type, int id) {
        return field(
                name, type, "'delta.columnMapping.id':%d,'delta.columnMapping.physicalName':'col%1$d'".formatted(id));
    }

    private static String features(String forReaders, String forWriters) {
        return "'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':[%s],'writerFeatures':[%s]"
                .formatted(forReaders, forWriters);
    }

    private TestTable create(String protocol, String fields, String mode) throws IOException {
        return new TestTable(folder)
                .commit(
                        "{'protocol':{" + protocol + "}}",
                        TestTable.metadataWith("t", fields, "", "'delta.columnMapping.mode':'" + mode + "'"));
    }

    private void addRow(TestTable table, String columns, Consumer<Group> filler, String moreOfTheAdd)
            throws IOException {
        Path file = new ParquetRows(MessageTypeParser.parseMessageType("message m {" + columns + "}"))
                .write(folder.resolve("a.parquet"), 1, (row, i) -> filler.accept(row));
        table.commit(TestTable.add("a.parquet", Files.size(file), "'partitionValues':{}" + moreOfTheAdd));
    }

    private Snapshot snapshot() throws IOException {
        return new DeltaLog(Tables.open(folder)).snapshot(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"name", "id"})
    void theFieldsOfAUserDefinedTypeAreNotMapped(String mode) throws IOException {
        String fields = String.join(
                ",",
                mapped("p", POINT, 1),
                mapped("s", "{'type':'struct','fields':[" + mapped("p", POINT, 3) + "]}", 2),
                mapped("a", "{'type':'array','containsNull':true,'elementType':" + POINT + "}", 4),
                mapped("m", "{'type':'map','keyType':'long','valueContainsNull':true,'valueType':" + POINT + "}", 5));
        String columns = """
                optional group col1 = 1 { required int64 x; }
                optional group col2 = 2 { optional group col3 = 3 { required int64 x; } }
                optional group col4 (LIST) = 4 { repeated group list { optional group element { required int64 x; } } }
                optional group col5 (MAP) = 5 {
                  repeated group key_value { required int64 key; optional group value { required int64 x; } }
                }""";

        addRow(
                create("'minReaderVersion':2,'minWriterVersion':5", fields, mode),
                columns,
                row -> {
                    row.addGroup(0).add(0, 1L);
                    row.addGroup(1).addGroup(0).add(0, 2L);
                    row.addGroup(2).addGroup(0).addGroup(0).add(0, 3L);
                    row.addGroup(3).addGroup(0).append("key", 0L).addGroup(1).add(0, 4L);
                },
                "");

        assertThat(Scans.rows(folder, 1))
                .containsExactly(
                        List.of(List.of(1L), List.of(List.of(2L)), List.of(List.of(3L)), Map.of(0L, List.of(4L))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':[],'writerFeatures':['columnMapping']",
                "'minReaderVersion':1,'minWriterVersion':7,'writerFeatures':['columnMapping']",
                "'minReaderVersion':1,'minWriterVersion':5"
            })
    void columnsAreMappedIfWritersHaveTheFeature(String protocol) throws IOException {
        addRow(create(protocol, mapped("id", "'long'", 1), "name"), "required int64 col1;", row -> row.add(0, 7L), "");

        assertThat(Scans.ids(folder, 1)).containsExactly(7L);
        assertThat(snapshot().hasColumnMapping()).isTrue();
    }

    @Test
    void mappedColumnsAreRefusedWhereNoListHasTheFeature() throws IOException {
        create(features("", ""), mapped("id", "'long'", 1), "name");

        assertThatThrownBy(this::snapshot).hasMessageContaining("the protocol lacks column mapping");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void aModeWithoutTheFeatureOrPhysicalNamesChangesNothing(int writerVersion) throws IOException {
        addRow(
                create("'minReaderVersion':1,'minWriterVersion':" + writerVersion, TestTable.fields(), "id"),
                "required int64 id;",
                row -> row.add(0, 7L),
                "");

        assertThat(Scans.ids(folder, 1)).containsExactly(7L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            string                 | varchar(10)               | typeWidening-preview | true
            varchar(10)            | char(3)                   | typeWidening         | true
            string collate UNICODE | STRING COLLATE UTF8_LCASE | typeWidening         | true
            int                    | bigint                    | typeWidening         | true
            integer                | string                    | typeWidening         | false
            integer                | string                    | deletionVectors      | true
            """)
    void recordedChangesAreReadAsInSpark(String from, String to, String feature, boolean isReadable)
            throws IOException {
        String change =
                "'delta.typeChanges':[{'fromType':'%s','toType':'%s','fieldPath':'element'}]".formatted(from, to);
        String list = field("a", "{'type':'array','elementType':'string','containsNull':true}", change);
        create(
                features("'" + feature + "'", "'" + feature + "'"),
                field("s", "{'type':'struct','fields':[" + list + "]}", ""),
                "none");

        assertThat(snapshot().schema().describe().equals("struct<s:struct<a:array<string>>>"))
                .isEqualTo(isReadable);
    }

    @Test
    void anIntervalIsItsMonthsOrMicroseconds() throws IOException {
        String fields = field("months", "'interval year'", "") + ","
                + field("micros", "{'type':'array','elementType':'interval hour to second','containsNull':true}", "");

        addRow(
                create("'minReaderVersion':1,'minWriterVersion':2", fields, "none"),
                "required int32 months; repeated int64 micros;",
                row -> row.append("months", -24).append("micros", 131_076_000_022L),
                "");

        assertThat(Scans.rowType(snapshot().schema())).isEqualTo(Scans.type("ROW<months INT, micros ARRAY<BIGINT>>"));
        assertThat(Scans.rows(folder, 1)).containsExactly(List.of(-24L, List.of(131_076_000_022L)));
    }

    @Test
    void theLogsBoundsOfAnIntervalAreNotUsed() throws IOException {
        create("'minReaderVersion':1,'minWriterVersion':2", TestTable.fields("v:interval year"), "none");
        Field bound = Scans.spec(folder, (RowType) Scans.type("ROW<v BIGINT>"), Map.of(), List.of(List.of(0)))
                .snapshot()
                .binding()
                .fileColumns()
                .fields()
                .get(0);

        var bounds = new StatisticsColumn(List.of("v"), bound.type())
                .bounds(new Constant.OfLong(1), new Constant.OfLong(2), 0L, 5L);

        assertThat(bounds.max()).isNull();
        assertThat(bounds.mayBeNull()).isFalse();
    }
}
