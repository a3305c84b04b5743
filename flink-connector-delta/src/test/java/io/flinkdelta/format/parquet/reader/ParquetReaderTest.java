package io.flinkdelta.format.parquet.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import io.flinkdelta.testing.ParquetRows;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.core.fs.local.LocalDataOutputStream;
import org.apache.flink.formats.parquet.row.ParquetRowDataBuilder;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetReaderTest {
    @TempDir
    Path folder;

    private Path write(String columns, int rows, BiConsumer<Group, Integer> filler) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + columns + "}");
        return new ParquetRows(schema, builder -> builder.withDictionaryEncoding(false))
                .write(folder.resolve("data.parquet"), rows, filler::accept);
    }

    /** These are the encodings and codecs that parquet-java does not write. */
    @ParameterizedTest
    @ValueSource(strings = {"brotli-v1.parquet", "brotli-v2.parquet"})
    void readsArrowsEncodings(String name) throws IOException {
        Struct type = Struct.of(
                Field.of("delta_length", TypeKind.STRING),
                Field.of("prefixed", TypeKind.STRING),
                Field.of("split_int", TypeKind.INTEGER),
                Field.of("split_decimal", Primitive.decimal(20, 2)),
                Field.of("rle_boolean", TypeKind.BOOLEAN),
                Field.of("nothing", TypeKind.LONG));

        List<Object> rows = ParquetFiles.read(Tables.named("pyarrow-encodings").resolve(name), type);

        assertThat(rows)
                .isEqualTo(LongStream.range(0, 5000)
                        .mapToObj(i -> i % 7 == 0
                                ? Arrays.asList(new Object[6])
                                : Arrays.<Object>asList(
                                        "v" + i * i,
                                        "key/" + i,
                                        i * 1000 - 70_000,
                                        BigDecimal.valueOf(-i, 2),
                                        i % 3 == 0,
                                        null))
                        .toList());
    }

    @Test
    void readsWhatFlinksOwnWriterWrote() throws IOException {
        Struct type = Struct.of(
                Field.of("at", TypeKind.TIMESTAMP_NTZ),
                Field.of("price", Primitive.decimal(5, 2)),
                Field.of("tags", new ArrayOf(Primitive.of(TypeKind.STRING), true)));
        Path file = folder.resolve("flink.parquet");
        try (LocalDataOutputStream stream = new LocalDataOutputStream(file.toFile())) {
            var writer = ParquetRowDataBuilder.createWriterFactory(
                            Scans.rowType(type), new org.apache.hadoop.conf.Configuration(), true)
                    .create(stream);
            writer.addElement(GenericRowData.of(
                    TimestampData.fromEpochMillis(1_700_000_000_123L, 456_000),
                    DecimalData.fromUnscaledLong(-12345, 5, 2),
                    new GenericArrayData(new Object[] {StringData.fromString("a"), null})));
            writer.finish();
        }

        assertThat(ParquetFiles.read(file, type))
                .containsExactly(List.of(1_700_000_000_123_456L, new BigDecimal("-123.45"), Arrays.asList("a", null)));
    }

    @Test
    void rowsAndPagesMayBeLargerThanAnyBuffer() throws IOException {
        String large = "x".repeat(3 << 20);
        Path file = write("required binary text; repeated int64 many;", 3, (row, i) -> {
            row.add("text", large + i);
            LongStream.range(0, 50_000).forEach(n -> row.add("many", n + i));
        });
        Struct type = Struct.of(
                Field.of("text", TypeKind.STRING), Field.of("many", new ArrayOf(Primitive.of(TypeKind.LONG), false)));

        assertThat(ParquetFiles.read(file, type))
                .isEqualTo(IntStream.range(0, 3)
                        .mapToObj(i -> List.of(large + i, Scans.range(i, 50_000L + i)))
                        .toList());
    }

    @Test
    void aMapWithoutValuesIsAMapOfNullsOrAListOfKeys() throws IOException {
        Path file = write(
                "required group m (MAP) { repeated group key_value { required int64 key; } }",
                1,
                (row, i) -> row.addGroup("m").addGroup("key_value").add("key", 7L));
        Primitive number = Primitive.of(TypeKind.LONG);

        assertThat(ParquetFiles.read(
                        file,
                        Struct.of(
                                Field.of("m", new MapOf(number, number, true)),
                                Field.of("M", new ArrayOf(number, true)))))
                .containsExactly(List.of(Collections.singletonMap(7L, null), List.of(7L)));
    }

    @Test
    void aChunkMayBeALittleLongerThanItsFooterSays() throws IOException {
        Path file = write("required int64 id;", 2, (row, i) -> row.add("id", (long) i));
        byte[] bytes = Files.readAllBytes(file);
        int start = bytes.length - 8 - ByteCursor.intAt(bytes, bytes.length - 8);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, bytes.length));
        footer.getRow_groups().get(0).getColumns().get(0).getMeta_data().total_compressed_size -= 13;
        ByteArrayOutputStream rewritten = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, rewritten);
        Files.write(
                file, ByteBuffer.wrap(bytes).put(start, rewritten.toByteArray()).array());

        assertThat(ParquetFiles.read(file, Struct.of(Field.of("id", TypeKind.LONG))))
                .containsExactly(List.of(0L), List.of(1L));
    }

    @Test
    void aPageThatFailsItsChecksumIsRefused() throws IOException {
        Path file = write("required int64 id;", 1000, (row, i) -> row.add("id", (long) i));
        byte[] bytes = Files.readAllBytes(file);
        bytes[500] ^= 1;
        Files.write(file, bytes);

        assertThatThrownBy(() -> ParquetFiles.read(file, Struct.of(Field.of("id", TypeKind.LONG))))
                .isInstanceOf(FormatException.class)
                .hasMessage("in column `id`, a page does not match its checksum");
    }

    static Stream<Arguments> misfits() {
        return Stream.of(
                Arguments.of("int64 n", Primitive.of(TypeKind.INTEGER), "the value 5000000000 does not fit integer"),
                Arguments.of("int64 n", Primitive.decimal(11, 2), "the value 5000000000 does not fit decimal(11,2)"),
                Arguments.of("int64 n", Primitive.decimal(20, 11), "the value 5000000000 does not fit decimal(20,11)"),
                Arguments.of("int64 n (DECIMAL(12,4))", Primitive.decimal(18, 2), "cannot be read as decimal(18,2)"),
                Arguments.of(
                        "int64 n (DECIMAL(12,4))",
                        Primitive.of(TypeKind.LONG),
                        "INT64 (DECIMAL), which cannot be read as long"),
                Arguments.of("int64 n", Primitive.of(TypeKind.DOUBLE), "cannot be read as double"),
                Arguments.of("int64 n", Primitive.of(TypeKind.TIMESTAMP), "cannot be read as timestamp"),
                Arguments.of("int64 n", Struct.of(Field.of("a", TypeKind.LONG)), "cannot be read as struct<a:long>"));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void noValueIsRoundedOrReinterpreted(String column, ColumnType wanted, String message) throws IOException {
        Path file = write("required " + column + ";", 1, (row, i) -> row.add("n", 5_000_000_000L));

        assertThatThrownBy(() -> ParquetFiles.read(file, Struct.of(Field.of("n", wanted))))
                .isInstanceOf(FormatException.class)
                .hasMessageContainingAll("`n`", message);
    }

    @Test
    void mappingByIdIgnoresNames() throws IOException {
        Path file = write(
                "required int64 a = 2; required int64 b = 1;",
                1,
                (row, i) -> row.append("a", 20L).append("b", 10L));

        assertThat(ParquetFiles.read(file, Struct.of(byId("a", 1), byId("b", 2), byId("c", 3))))
                .containsExactly(Arrays.asList(10L, 20L, null));
    }

    @Test
    void mappingByIdRefusesAFileWithoutIds() throws IOException {
        Path file = write("required int64 a;", 1, (row, i) -> row.add("a", 20L));

        assertThatThrownBy(() -> ParquetFiles.read(file, Struct.of(byId("a", 1))))
                .hasMessageContaining("no ids");
    }

    private static Field byId(String name, int id) {
        return new Field(name, name, id, Primitive.of(TypeKind.LONG), true);
    }
}
