package io.flinkdelta.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.ParquetRows;
import io.flinkdelta.testing.RunningQuery;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import io.flinkdelta.testing.VariantTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Faults that users of other readers have met, each rebuilt in a small table. Those that take a running job are with
 * the tests of their feature, which name the report too.
 */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class FieldReportsTest {
    private static final String ALL_FEATURES = "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,"
            + "'readerFeatures':['columnMapping','deletionVectors'],'writerFeatures':['columnMapping','deletionVectors']}}";
    private static final String TIMESTAMP = "int64 x (TIMESTAMP(MICROS,true))";

    @TempDir
    Path folder;

    private Sql declare(String columns, String... options) {
        return Sql.batch().declare(folder, columns, options);
    }

    private static String inPartition(TestTable table, String name, long id, String value) throws IOException {
        return TestTable.add(name, table.writeIds(name, id, id + 1), "'partitionValues':{'p':'" + value + "'}");
    }

    /** Takes the fields of a Parquet schema, and fills each row in turn. Returns the add. */
    private String addFile(String name, String fields, int rows, ObjIntConsumer<Group> filler, String statistics)
            throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { " + fields + " }");
        new ParquetRows(schema, builder -> builder.withPageRowCountLimit(100))
                .write(folder.resolve(name), rows, filler);
        return TestTable.add(
                name,
                Files.size(folder.resolve(name)),
                "'partitionValues':{},'stats':'" + statistics.replace("'", "\\'") + "'");
    }

    private TestTable tableOfX(String type) throws IOException {
        return new TestTable(folder)
                .commit(TestTable.PROTOCOL, TestTable.metadataWith("t", TestTable.fields("x:" + type), "", ""));
    }

    /** A table of one file, whose column {@code x} has some logged bounds. */
    private void logBounds(String type, String stored, int rows, ObjIntConsumer<Group> filler, String min, String max)
            throws IOException {
        String statistics = "{'numRecords':%d,'minValues':{'x':%s},'maxValues':{'x':%s},'nullCount':{'x':0}}"
                .formatted(rows, min, max);
        tableOfX(type).commit(addFile("f", "optional " + stored + ";", rows, filler, statistics));
    }

    private int matches(String declared, String filter) {
        return Metrics.runBothWays(declare("x " + declared), "SELECT x FROM t WHERE " + filter)
                .rows()
                .size();
    }

    /** delta-io/delta-rs#1446 */
    @Test
    void aPathIsDecodedOnce() throws IOException {
        TestTable table = TestTable.create(folder);
        String none = "'partitionValues':{}";
        table.commit(
                TestTable.add(
                        "ts=2023-06-07%2013%253A00%253A00/f",
                        table.writeIds("ts=2023-06-07 13%3A00%3A00/f", 0, 1), none),
                TestTable.add("p=a+b/f", table.writeIds("p=a+b/f", 1, 2), none),
                TestTable.add("p=100%25/f", table.writeIds("p=100%/f", 2, 3), none));

        assertThat(Scans.ids(folder, 1)).containsExactlyInAnyOrder(0L, 1L, 2L);
    }

    /** delta-io/delta-rs#2380, trinodb/trino#24647, delta-io/delta#5444 */
    @Test
    void aTimestampPartitionHasThreeSpellings() throws IOException {
        TestTable table = TestTable.create(folder, "p:timestamp");
        table.commit(
                inPartition(table, "a", 0, "2021-01-02 03:04:06.000003"),
                inPartition(table, "b", 1, "2021-01-02 03:04:06.000003Z"),
                inPartition(table, "c", 2, "2021-01-02T03:04:06.000003Z"),
                inPartition(table, "d", 3, "2021-01-02 03:04:06.000004"));

        assertThat(declare("p TIMESTAMP_LTZ(6)").query("SELECT p FROM t WHERE p = TO_TIMESTAMP_LTZ(1609556646000, 3)"))
                .isEmpty();
        assertThat(declare("p TIMESTAMP(6)").query("SELECT p FROM t WHERE p = TIMESTAMP '2021-01-02 03:04:06.000003'"))
                .hasSize(3)
                .containsOnly("2021-01-02T03:04:06.000003");
        assertThat(Scans.rows(folder, 1))
                .filteredOn(row -> row.get(1).equals(1609556646000003L))
                .hasSize(3);
    }

    /** delta-io/delta-kernel-rs#2793, #2859 */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEmptyPartitionValueIsNull(boolean isCheckpointed) throws IOException {
        TestTable table = TestTable.create(folder, "p:string");
        table.commit(inPartition(table, "a", 7, ""));
        if (isCheckpointed) {
            KernelOracle.checkpoint(folder, 1);
        }

        assertThat(declare("id BIGINT, p STRING")
                        .query("SELECT id FROM t WHERE p IS NULL UNION ALL SELECT -id FROM t WHERE p = ''"))
                .containsExactly("7");
    }

    /** duckdb/duckdb-delta#343 */
    @Test
    void aPartitionValueIsFoundByItsPhysicalName() throws IOException {
        String field =
                "{'name':'%s','type':'%s','nullable':true,'metadata':{'delta.columnMapping.id':%d,'delta.columnMapping.physicalName':'%s'}}";
        String fields = field.formatted("id", "long", 1, "id") + "," + field.formatted("region", "string", 2, "p");
        TestTable table = new TestTable(folder)
                .commit(
                        ALL_FEATURES,
                        TestTable.metadataWith("t", fields, "'region'", "'delta.columnMapping.mode':'name'"));
        table.commit(inPartition(table, "a", 0, "north"), inPartition(table, "b", 1, "south"));

        assertThat(declare("id BIGINT, region STRING").query("SELECT * FROM t WHERE region > 'o'"))
                .containsExactly("1, south");
    }

    /** delta-io/delta-kernel-rs#698, duckdb/duckdb-delta#96 */
    @Test
    void aNotNullPartitionNeedsNoStatistics() throws IOException {
        String fields = TestTable.fields() + ",{'name':'p','type':'integer','nullable':false,'metadata':{}}";
        TestTable table =
                new TestTable(folder).commit(TestTable.PROTOCOL, TestTable.metadataWith("t", fields, "'p'", ""));
        table.commit(addFile(
                        "f",
                        "optional int64 id;",
                        1,
                        (row, n) -> row.add("id", 5L),
                        "{'numRecords':1,'minValues':{'id':5},'maxValues':{'id':5}}")
                .replace("'partitionValues':{}", "'partitionValues':{'p':'1'}"));

        assertThat(declare("id BIGINT, p INT NOT NULL").query("SELECT id FROM t WHERE p = 1 AND id = 5"))
                .containsExactly("5");
    }

    /** delta-io/delta-kernel-rs#1002 */
    @Test
    void aMaximumInMillisecondsIsNotExact() throws IOException {
        String logged = "'2024-01-01T00:00:00.000Z'";
        logBounds("timestamp", TIMESTAMP, 1, (row, n) -> row.add("x", 1704067200_000900L), logged, logged);

        assertThat(matches("TIMESTAMP(6)", "x > TIMESTAMP '2024-01-01 00:00:00.000500'"))
                .isEqualTo(1);
    }

    /** delta-io/delta#5249, #6080 */
    @Test
    void aHistoricOffsetHasLostItsSeconds() throws IOException {
        String logged = "'1850-01-01T00:53:28.000+00:53'";
        long micros = Instant.parse("1850-01-01T00:00:00Z").toEpochMilli() * 1000;
        logBounds("timestamp", TIMESTAMP, 1, (row, n) -> row.add("x", micros), logged, logged);

        assertThat(matches("TIMESTAMP(6)", "x = TIMESTAMP '1850-01-01 00:00:00'"))
                .isEqualTo(1);
    }

    /** delta-io/delta-rs#4757 */
    @Test
    void aDecimalBoundHasBeenADouble() throws IOException {
        logBounds(
                "decimal(18,0)",
                "int64 x (DECIMAL(18,0))",
                1,
                (row, n) -> row.add("x", 999999999999999999L),
                "1e18",
                "1e18");

        assertThat(matches("DECIMAL(18, 0)", "x = 999999999999999999")).isEqualTo(1);
    }

    /** delta-io/delta#7101 */
    @Test
    void boundsLeaveNaNOut() throws IOException {
        logBounds("double", "double x", 2, (row, n) -> row.add("x", n == 0 ? 1 : Double.NaN), "1.0", "1.0");

        assertThat(matches("DOUBLE", "x <> 1.0E0")).isEqualTo(1);
    }

    /** delta-io/delta#3430 */
    @Test
    void aCutMaximumSortsBelowItsString() throws IOException {
        String prefix = "a".repeat(32);
        String value = prefix + Character.toString(0x1F600);
        logBounds(
                "string",
                "binary x (STRING)",
                1,
                (row, n) -> row.add("x", value),
                "'" + prefix + "'",
                "'" + prefix + (char) 0xFFFD + "'");

        assertThat(matches("STRING", "x = '" + value + "'")).isEqualTo(1);
    }

    /** delta-io/delta-kernel-rs#2945 */
    @Test
    void skippingRevivesNoOlderAdd() throws IOException {
        String withBounds = addFile(
                "f",
                "optional int64 x;",
                1,
                (row, n) -> row.add("x", 0L),
                "{'numRecords':1,'minValues':{'x':0},'maxValues':{'x':0}}");
        tableOfX("long")
                .commit(withBounds.replaceFirst(",'stats'.*", "}}"))
                .commit(withBounds.replace("'dataChange':true", "'dataChange':false"));

        assertThat(Metrics.run(declare("x BIGINT"), "SELECT x FROM t WHERE x > 5")
                        .count("numFilesToRead"))
                .isZero();
        assertThat(Scans.rows(folder, 2)).hasSize(1);
        assertThat(declare("x BIGINT", "scan.starting-version=1").query("SELECT x FROM t"))
                .containsExactly("0");
    }

    /** trinodb/trino#30685 */
    @Test
    void vectorsHoldWhateverThePropertySays() throws IOException {
        TestTable table = new TestTable(folder)
                .commit(
                        ALL_FEATURES,
                        TestTable.metadataWith("t", TestTable.fields(), "", "'delta.enableDeletionVectors':'true'"));
        String vector = "'deletionVector':{" + DeletionVectors.inline(1) + "}";
        table.commit(table.addIds("f", 0, 3))
                .commit(
                        TestTable.remove("f"),
                        TestTable.add("f", Files.size(folder.resolve("f")), "'partitionValues':{}," + vector));
        KernelOracle.checkpoint(folder, 2);
        table.commit(TestTable.metadataWith("t", TestTable.fields(), "", "'delta.enableDeletionVectors':'false'"))
                .commit(
                        "{'remove':{'path':'f','dataChange':false," + vector + "}}",
                        table.addIds("g", 0, 1),
                        table.addIds("h", 2, 3));

        assertThat(Scans.ids(folder, 3)).containsExactly(0L, 2L);
        assertThat(Scans.ids(folder, 4)).containsExactlyInAnyOrder(0L, 2L);
    }

    /** trinodb/trino#28885 */
    @Test
    void skippedPagesDoNotShiftAVector() throws IOException {
        String add = addFile("f", "optional int64 x;", 500, (row, n) -> row.add("x", (long) n), "{}");
        tableOfX("long")
                .commit(
                        ALL_FEATURES,
                        add.replace("'stats'", "'deletionVector':{" + DeletionVectors.inline(498) + "},'stats'"));

        Metrics.Run run = Metrics.run(
                declare("x BIGINT, i BIGINT METADATA FROM 'row-index' VIRTUAL"), "SELECT * FROM t WHERE x > 496");

        assertThat(run.rows()).containsExactly("497, 497", "499, 499");
        assertThat(run.count("numRowsSkipped")).isEqualTo(400);
    }

    /** delta-io/delta-kernel-rs#669 */
    @Test
    void anEmptyDescriptorInACheckpointIsNoVector() throws IOException {
        Path table = Tables.named("pyarrow-absent-vector-in-checkpoint");

        assertThat(Scans.ids(table, new DeltaLog(Tables.open(table)).newestVersion()))
                .containsExactlyInAnyOrder(3L, 4L);
    }

    /** delta-io/delta-kernel-rs#497, #582, delta-io/delta-rs#2258 */
    @ParameterizedTest
    @ValueSource(strings = {"{'version':3,'size':5,'parts':3}", "{'version':4,'size':5}", "{'version':1,'size':3}"})
    void aHintIsNotTrusted(String hint) throws IOException {
        TestTable table = TestTable.create(folder);
        for (int id = 1; id <= 4; id++) {
            table.commit(table.addIds("f" + id, id, id + 1));
        }
        KernelOracle.checkpoint(folder, 1);
        KernelOracle.checkpoint(folder, 2);
        for (int part : new int[] {1, 3}) {
            Files.copy(
                    Tables.logFile(folder, 1, "checkpoint.parquet"),
                    Tables.logFile(folder, 3, "checkpoint.000000000" + part + ".0000000003.parquet"));
        }
        Files.delete(Tables.logFile(folder, 0, "json"));
        TestTable.write(folder.resolve("_delta_log/_last_checkpoint"), hint);

        assertThat(Scans.ids(folder, new DeltaLog(table.open()).newestVersion()))
                .containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    }

    /** delta-io/delta#2565 */
    @Test
    void aPredicateOfThirtyMegabytes() throws IOException {
        TestTable table = TestTable.create(folder);
        table.commit(
                "{'commitInfo':{'operationParameters':{'predicate':'" + "x".repeat(30 << 20) + "'}}}",
                table.addIds("f", 7, 8));

        assertThat(Scans.ids(folder, 1)).containsExactly(7L);
        assertThat(Sql.streaming()
                        .declare(folder, "id BIGINT", "scan.starting-version=1", "scan.ending-version=1")
                        .query("SELECT * FROM t"))
                .containsExactly("7");
    }

    /** delta-io/delta-rs#276, #277 */
    @Test
    void aTableWithoutFiles() throws Exception {
        TestTable table = TestTable.create(folder);

        assertThat(declare("id BIGINT").query("SELECT id FROM t UNION ALL SELECT COUNT(*) FROM t"))
                .containsExactly("0");
        try (RunningQuery query = Sql.streaming()
                .declare(folder, "id BIGINT", "scan.poll-interval=10 ms")
                .start("SELECT * FROM t")) {
            table.commit(table.addIds("f", 7, 8));
            assertThat(query.take(1)).containsExactly("7");
        }
    }

    /** feldera/feldera#6999 */
    @Test
    void int96ReachesTheYear9999() throws IOException {
        long day = LocalDate.of(9999, 12, 31).toEpochDay();
        long micros = day * 86_400_000_000L;
        tableOfX("timestamp")
                .commit(
                        addFile(
                                "a",
                                "optional int96 x;",
                                1,
                                (row, n) -> row.add("x", new NanoTime((int) day + 2_440_588, 0)),
                                "{}"),
                        addFile("b", "optional " + TIMESTAMP + ";", 1, (row, n) -> row.add("x", micros + 1), "{}"));

        assertThat(Scans.rows(folder, 1)).map(row -> row.get(1)).containsExactlyInAnyOrder(micros, micros + 1);
    }

    /**
     * apache/flink#25651, apache/hudi#19208. It has the reports' 2,148 rows, and as many more as fill a second batch
     * here.
     */
    @ParameterizedTest
    @ValueSource(ints = {2148, 4196})
    void aRowThatEndsInAnArray(int rows) throws IOException {
        String array =
                "{'name':'a','nullable':true,'metadata':{},'type':{'type':'array','elementType':'long','containsNull':true}}";
        String struct = "{'name':'x','nullable':true,'metadata':{},'type':{'type':'struct','fields':["
                + TestTable.fields() + "," + array + "]}}";
        String stored =
                "optional group x { optional int64 id; optional group a (LIST) { repeated group list { optional int64 element; } } }";
        List<Object> expected = new ArrayList<>();
        String add = addFile(
                "f",
                stored,
                rows,
                (row, n) -> {
                    Group x = n % 3 == 0 ? null : row.addGroup("x");
                    if (n % 3 == 2) {
                        x.append("id", (long) n).addGroup("a").addGroup("list").add("element", (long) -n);
                    }
                    expected.add(
                            x == null
                                    ? null
                                    : n % 3 == 1 ? Arrays.asList(null, null) : List.of((long) n, List.of((long) -n)));
                },
                "{}");
        new TestTable(folder).commit(TestTable.PROTOCOL, TestTable.metadataWith("t", struct, "", ""), add);

        assertThat(Scans.rows(folder, 0)).map(row -> row.get(0)).isEqualTo(expected);
    }

    /** trinodb/trino#26016, #25666 */
    @Test
    void aNullVariantSurvivesARewrite() throws IOException {
        List<Object> rows = Arrays.asList(Documents.json("{\"a\":1}"), null, Documents.json("{\"a\":2}"));
        VariantTable table = VariantTable.create(folder).add(VariantTable.UNSHREDDED, rows);
        List<Object> before = Scans.column(folder, "STRING");
        String original = Scans.files(Scans.spec(table.log().open(), 1, Long.MAX_VALUE))
                .get(0)
                .file()
                .path();

        table.add(
                VariantTable.shredded(VariantTable.object(VariantTable.place("a", "optional int64 typed_value;"))),
                rows);
        table.log().commit(TestTable.remove(original));

        assertThat(Scans.column(folder, "STRING")).isEqualTo(before).containsExactly("{\"a\":1}", null, "{\"a\":2}");
    }

    /** delta-io/delta#1500 */
    @ParameterizedTest
    @ValueSource(strings = {"change-feed", "changelog", "fail"})
    void aMergeThatChangesNothing(String mode) throws IOException {
        TestTable table = new TestTable(folder)
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith("t", TestTable.fields(), "", "'delta.enableChangeDataFeed':'true'"));
        String metrics = "'numTargetRowsInserted':'0','numTargetRowsUpdated':'0','numTargetRowsDeleted':'0'";
        table.commit(table.addIds("f", 7, 8))
                .commit(
                        "{'commitInfo':{'operation':'MERGE','operationMetrics':{" + metrics + "}}}",
                        TestTable.remove("f"),
                        table.addIds("g", 7, 8));

        Sql sql = Sql.streaming()
                .declare(
                        folder,
                        "id BIGINT",
                        "scan.starting-version=1",
                        "scan.ending-version=2",
                        "scan.on-change=" + mode);

        assertThat(sql.query("SELECT * FROM t")).containsExactly("7");
    }

    /** delta-io/delta#1515, delta-io/delta-rs#3392 */
    @Test
    void theLogOutlivesVacuum() throws IOException {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("f", 0, 1)).commit(TestTable.remove("f"));
        Files.delete(folder.resolve("f"));

        Sql.streaming()
                .declare(folder, "id BIGINT", "scan.starting-version=1", "scan.on-change=changelog")
                .assertFails("SELECT * FROM t")
                .contains("f of version", "VACUUM");
    }

    /** apache/iceberg#15867 */
    @Test
    void theRowsAtAFilesMinimumAreNotLate() throws IOException {
        String logged = "'2024-01-01T00:00:00.000Z'";
        logBounds("timestamp", TIMESTAMP, 5000, (row, n) -> row.add("x", 1704067200_000000L), logged, logged);

        Sql sql = Sql.streaming().declare(folder, "x TIMESTAMP_LTZ(3), WATERMARK FOR x AS x", "scan.mode=bounded");

        assertThat(sql.query("SELECT x FROM t WHERE CURRENT_WATERMARK(x) IS NULL OR x > CURRENT_WATERMARK(x)"))
                .hasSize(5000);
    }
}
