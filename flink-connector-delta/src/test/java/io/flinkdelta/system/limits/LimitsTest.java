package io.flinkdelta.system.limits;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.Limits;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.source.state.SplitSerializer;
import io.flinkdelta.flink.table.pushdown.InLists;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import io.flinkdelta.testing.ParquetRows;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What lies just within a limit is read, and what lies beyond is refused before it takes the heap or the stack. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class LimitsTest {
    @TempDir
    Path folder;

    private AbstractStringAssert<?> assertRefused(long version) {
        Throwable thrown = catchThrowable(() -> Scans.rows(folder, version));
        assertThat(thrown).isInstanceOf(DeltaReadException.class);
        return assertThat(thrown.getMessage()).contains(folder.toString());
    }

    private void createNested(int depth) throws IOException {
        String field = "{'name':'x','type':'long','nullable':true,'metadata':{}}";
        String stored = "optional int64 x;";
        for (int i = 0; i < depth; i++) {
            field = "{'name':'x','nullable':true,'metadata':{},'type':{'type':'struct','fields':[" + field + "]}}";
            stored = "optional group x { " + stored + " }";
        }
        MessageType schema = MessageTypeParser.parseMessageType("message m { optional int64 id; " + stored + " }");
        Group row = new SimpleGroup(schema).append("id", 1L);
        Stream.iterate(row, group -> group.addGroup("x"))
                .skip(depth)
                .findFirst()
                .orElseThrow()
                .add("x", 7L);
        new TestTable(folder)
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith("t", TestTable.fields() + "," + field, "", ""),
                        add(write(schema, List.of(row), builder -> builder)));
    }

    private byte[] write(MessageType schema, List<Group> rows, UnaryOperator<ExampleParquetWriter.Builder> settings)
            throws IOException {
        return Files.readAllBytes(new ParquetRows(schema, settings).write(folder.resolve("written"), rows));
    }

    private String add(byte[] file) throws IOException {
        return TestTable.add("f", Files.size(Files.write(folder.resolve("f"), file)), "'partitionValues':{}");
    }

    @Test
    void theDeepestColumnIsRead() throws IOException {
        createNested(Limits.TYPE_DEPTH);

        assertThat(Sql.batch()
                        .catalog(folder.getParent())
                        .query("SELECT x FROM lake.delta.`" + folder + "`")
                        .get(0))
                .startsWith("+I[+I[")
                .contains("[7]]");
    }

    @Test
    void aDeeperOneMattersOnlyIfItIsDeclared() throws IOException {
        createNested(Limits.TYPE_DEPTH + 1);

        assertThat(Sql.batch().declare(folder, "id BIGINT").query("SELECT * FROM t"))
                .containsExactly("1");
        Sql.batch()
                .declare(folder, "x ROW<x BIGINT>")
                .assertFails("SELECT * FROM t")
                .contains("`x`", "nested over 100 deep");
    }

    @Test
    void jsonThatIsTooDeep() throws IOException {
        TestTable.create(folder).commit("{'txn':" + "[".repeat(100_000) + "]".repeat(100_000) + "}");

        assertRefused(1).contains("commit of version 1", "beyond a limit", "too deep");
    }

    @Test
    void anActionThatIsTooLong() throws IOException {
        TestTable.create(folder);
        try (Writer commit = Files.newBufferedWriter(Tables.logFile(folder, 1, "json"))) {
            commit.write("{\"metaData\":{\"description\":\"");
            commit.write(" ".repeat(Limits.ACTION_BYTES));
            commit.write("\"}}");
        }
        TestTable.write(Tables.logFile(folder, 2, "json"), "{'commitInfo':{}}");

        assertRefused(1).contains("commit of version 1", "an action has more than 128 MiB");
    }

    private static byte[] withFooter(byte[] pages, byte[] footer) {
        return ByteBuffer.allocate(pages.length + footer.length + 8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(pages)
                .put(footer)
                .putInt(footer.length)
                .put("PAR1".getBytes(US_ASCII))
                .array();
    }

    /**
     * In Thrift's compact protocol: a field that this reader lacks, nested without end, and a list of 2^31 - 1 columns.
     */
    @ParameterizedTest
    @CsvSource({"fc, 1c", "f9, 19", "fa, 1a", "fb, 01bb", "29fcffffffff07, 00"})
    void aFooterThatClaimsTooMuch(String start, String repeated) throws IOException {
        byte[] footer = HexFormat.of().parseHex(start + repeated.repeat(200_000));
        TestTable.create(folder).commit(add(withFooter(new byte[4], footer)));

        assertRefused(1).contains("data file f", "its footer is damaged");
    }

    @Test
    void aFooterThatIsTooLong() throws IOException {
        try (RandomAccessFile sparse = new RandomAccessFile(folder.resolve("f").toFile(), "rw")) {
            sparse.seek(Limits.FOOTER_BYTES + 100L);
            sparse.writeInt(Integer.reverseBytes(Limits.FOOTER_BYTES + 1));
            sparse.writeBytes("PAR1");
            TestTable.create(folder).commit(TestTable.add("f", sparse.length(), "'partitionValues':{}"));
        }

        assertRefused(1).contains("data file f", "its footer has more than 256 MiB");
    }

    /** A file of one row of one column, whose one page and counts are made up. */
    private void forge(String stored, PageHeader header, byte[] page, long rows, long entries) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { " + stored + " }");
        byte[] model = write(schema, List.of(new SimpleGroup(schema)), builder -> builder);
        int length = ByteCursor.intAt(model, model.length - 8);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(model, model.length - 8 - length, length));
        ByteArrayOutputStream pages = new ByteArrayOutputStream();
        pages.write(model, 0, 4);
        Util.writePageHeader(header, pages);
        pages.write(page);
        footer.getRow_groups()
                .get(0)
                .setNum_rows(rows)
                .getColumns()
                .get(0)
                .getMeta_data()
                .setNum_values(entries)
                .setData_page_offset(4)
                .setTotal_compressed_size(pages.size() - 4L)
                .setTotal_uncompressed_size(header.getUncompressed_page_size())
                .setCodec(
                        header.getUncompressed_page_size() == page.length
                                ? CompressionCodec.UNCOMPRESSED
                                : CompressionCodec.ZSTD);
        ByteArrayOutputStream forged = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, forged);
        String type =
                stored.startsWith("repeated") ? "{'type':'array','elementType':'long','containsNull':true}" : "'long'";
        new TestTable(folder)
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith(
                                "t", "{'name':'x','type':" + type + ",'nullable':true,'metadata':{}}", "", ""),
                        add(withFooter(pages.toByteArray(), forged.toByteArray())));
    }

    private static PageHeader dataPage(int claimed, byte[] page, int entries, Encoding encoding) {
        return new PageHeader(PageType.DATA_PAGE, claimed, page.length)
                .setData_page_header(new DataPageHeader(entries, encoding, Encoding.RLE, Encoding.RLE));
    }

    @ParameterizedTest
    @CsvSource({"2000000000, a page has more than 1024 MiB", "1000000000, more than 1/3 of the heap"})
    void aPageThatUnfolds(int claimed, String problem) throws IOException {
        forge("optional int64 x;", dataPage(claimed, new byte[9], 1, Encoding.PLAIN), new byte[9], 1, 1);

        assertRefused(0).contains("data file f", "beyond a limit", problem);
    }

    /**
     * The page takes more than a sixteenth of the heap. Each value is in two rows, so that the writer keeps its
     * dictionary.
     */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Tag("slow")
    void aLargePageIsReadAndItsHeapGivenBack(boolean isDictionary) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { optional binary x; }");
        int values = 130;
        // The writer allocates a buffer of this size at once, so it must leave room in the shared heap.
        int pageBytes = (values + 10) << 20;
        List<Group> rows = IntStream.range(0, values)
                .mapToObj(n -> ByteBuffer.allocate(1 << 20).putInt(n).array())
                .map(bytes -> new SimpleGroup(schema).append("x", Binary.fromConstantByteArray(bytes)))
                .flatMap(row -> Collections.nCopies(isDictionary ? 2 : 1, row).stream())
                .toList();
        String file = add(write(
                schema,
                rows,
                builder -> builder.withCompressionCodec(CompressionCodecName.SNAPPY)
                        .withStatisticsEnabled(false)
                        .withDictionaryEncoding(isDictionary)
                        .withDictionaryPageSize(pageBytes)
                        .withPageSize(pageBytes)
                        .withRowGroupSize(1L << 31)));
        new TestTable(folder)
                .commit(TestTable.PROTOCOL, TestTable.metadataWith("t", TestTable.fields("x:binary"), "", ""), file);
        ScanSpec spec = Scans.spec(Tables.open(folder), 0, Long.MAX_VALUE);

        // Eleven such pages at once would be refused.
        for (int scan = 0; scan < 11; scan++) {
            List<Integer> found = new ArrayList<>();
            Scans.read(
                    spec,
                    Scans.files(spec).get(0),
                    0,
                    row -> found.add(ByteBuffer.wrap(row.getBinary(1)).getInt()));
            assertThat(found)
                    .isEqualTo(IntStream.range(0, rows.size())
                            .mapToObj(n -> isDictionary ? n / 2 : n)
                            .toList());
        }
    }

    @Test
    void aRowOfBillionsOfElementsInAFewBytes() throws IOException {
        String longRunOfOnes = "feffffff0f01";
        // Levels, and then differences that take no bits: one block of 2^30 values.
        byte[] page = HexFormat.of()
                .parseHex("08000000" + "0200" + longRunOfOnes + "06000000" + longRunOfOnes + "8080808004" + "01"
                        + "8080808004" + "00" + "0000");
        forge(
                "repeated int64 x;",
                dataPage(page.length, page, 1 << 30, Encoding.DELTA_BINARY_PACKED),
                page,
                1,
                1 << 30);

        assertRefused(0).contains("data file f", "the elements of some rows would take");
    }

    @Test
    void valuesThatEachRepeatALongOne() throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { repeated binary x; }");
        Group row = new SimpleGroup(schema);
        Binary value = Binary.fromConstantByteArray(new byte[1 << 20]);
        IntStream.range(0, 2500).forEach(i -> row.add("x", value));
        byte[] file = write(
                schema,
                List.of(row),
                builder -> builder.withWriterVersion(WriterVersion.PARQUET_2_0)
                        .withDictionaryEncoding(false)
                        .withStatisticsEnabled(false));
        String field =
                "{'name':'x','type':{'type':'array','elementType':'binary','containsNull':true},'nullable':true,'metadata':{}}";
        new TestTable(folder).commit(TestTable.PROTOCOL, TestTable.metadataWith("t", field, "", ""), add(file));

        assertRefused(0).contains("data file f", "a column's values in some rows would take");
    }

    @Test
    void rowsThatNoColumnHas() throws IOException {
        forge("optional int64 other;", dataPage(9, new byte[9], 1, Encoding.PLAIN), new byte[9], 1L << 50, 1);

        assertRefused(0).contains("data file f", "more rows than its columns have values");
    }

    @Test
    void aDeletionVectorThatClaimsGigabytes() throws IOException {
        TestTable table = TestTable.create(folder);
        Files.write(folder.resolve("v"), HexFormat.of().parseHex("017ffffff0"));
        String vector =
                "'deletionVector':{'storageType':'p','pathOrInlineDv':'v','offset':1,'sizeInBytes':2147483632,'cardinality':1}";
        table.commit(TestTable.add("f", table.writeIds("f", 0, 5), "'partitionValues':{}," + vector));

        assertRefused(1).contains("deletion vector", "beyond a limit");
    }

    @Test
    void aNumberOfAMillionDigits() throws IOException {
        TestTable.create(folder, "p:long")
                .commit(TestTable.add("f", 1, "'partitionValues':{'p':'" + "1".repeat(1_000_000) + "x'}"));

        assertRefused(1).contains("is not a valid long").hasSizeLessThan(1000);
    }

    @Test
    void stateThatIsNestedWithoutEnd() {
        byte[] state = HexFormat.of().parseHex("00".repeat(8 + 4 + 8 + 1) + "ffffffff" + "41".repeat(100_000));

        assertThatThrownBy(() -> new SplitSerializer().deserialize(3, state))
                .isInstanceOf(IOException.class)
                .rootCause()
                .hasMessageContaining("nested");
    }

    @Test
    void aListOfTenThousandValuesTakesNoStack() throws IOException {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("f", 0, 3000));

        assertThat(InLists.countRows(
                        folder, InLists.chain(LongStream.range(0, 10_000).map(i -> 3 * i))))
                .isEqualTo(1000);
    }
}
