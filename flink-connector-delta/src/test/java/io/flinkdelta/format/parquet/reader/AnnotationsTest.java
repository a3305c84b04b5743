package io.flinkdelta.format.parquet.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.expr.BoundsEvaluator;
import io.flinkdelta.common.expr.ComparisonOperator;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.format.parquet.convert.ValueConversion;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.parquet.pruning.LeafBoundsSource;
import io.flinkdelta.format.parquet.pruning.RowGroupPruner;
import io.flinkdelta.testing.ParquetRows;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns whose annotation is not the one that the table's type would have. */
class AnnotationsTest {
    private static final int ROWS = 400;

    @TempDir
    Path folder;

    private Path write(String column, UnaryOperator<ExampleParquetWriter.Builder> settings, long... bits)
            throws IOException {
        return new ParquetRows(MessageTypeParser.parseMessageType("message m { optional " + column + "; }"), settings)
                .write(folder.resolve("data.parquet"), bits.length, (row, i) -> {
                    if (column.startsWith("int32")) {
                        row.add(0, (int) bits[i]);
                    } else {
                        row.add(0, bits[i]);
                    }
                });
    }

    private static List<BigInteger> read(Path file, Primitive type, Consumer<ParquetReader> setUp) throws IOException {
        return ParquetFiles.read(file, Struct.of(Field.of("n", type)), setUp).stream()
                .map(row -> new BigDecimal(((List<?>) row).get(0).toString()).toBigIntegerExact())
                .toList();
    }

    private static List<BigInteger> candidates(Path file, Primitive type, Predicate filter) throws IOException {
        return read(
                file,
                type,
                reader -> reader.pruneBy(new RowGroupPruner(
                        new BoundsEvaluator(filter, false),
                        List.of(reader.boundsSource(List.of(0))),
                        new SimpleCounter(),
                        new SimpleCounter())));
    }

    /**
     * The values rise through the whole range, in four row groups of two pages. The second half has the highest bit
     * set.
     */
    @ParameterizedTest
    @CsvSource({
        "64, PLAIN, DECIMAL",
        "64, DELTA, DECIMAL",
        "64, DICTIONARY, DECIMAL",
        "64, SPLIT, DECIMAL",
        "32, PLAIN, LONG",
        "32, DELTA, LONG",
        "32, DICTIONARY, LONG",
        "32, SPLIT, DECIMAL",
        "16, PLAIN, INTEGER",
        "16, DELTA, LONG"
    })
    void unsignedIntegersAreReadAndSkippedAsUnsigned(int width, String encoding, TypeKind kind) throws IOException {
        BigInteger max = BigInteger.TWO.pow(width).subtract(BigInteger.ONE);
        List<BigInteger> values = IntStream.range(0, ROWS)
                .mapToObj(i -> max.multiply(BigInteger.valueOf(i / 2)).divide(BigInteger.valueOf(ROWS / 2 - 1)))
                .toList();
        Path file = write(
                "int%d n (INTEGER(%d,false))".formatted(Math.max(32, width), width),
                builder -> builder.withDictionaryEncoding(encoding.equals("DICTIONARY"))
                        .withWriterVersion(
                                encoding.equals("DELTA") ? WriterVersion.PARQUET_2_0 : WriterVersion.PARQUET_1_0)
                        .withByteStreamSplitEncoding("n", encoding.equals("SPLIT"))
                        .withBloomFilterNDV("n", 10_000)
                        .withRowGroupRowCountLimit(100)
                        .withMinRowCountForPageSizeCheck(1)
                        .withPageRowCountLimit(50),
                values.stream().mapToLong(BigInteger::longValue).toArray());
        Primitive type = kind == TypeKind.DECIMAL ? Primitive.decimal(20, 0) : Primitive.of(kind);
        Constant present = Constant.exact(values.get(360), type);
        Constant absent = Constant.exact(values.get(360).add(BigInteger.ONE), type);

        assertThat(read(file, type, reader -> {})).isEqualTo(values);
        assertThat(candidates(file, type, new Predicate.Compare(0, ComparisonOperator.GREATER, present)))
                .isEqualTo(values.subList(350, ROWS));
        assertThat(candidates(file, type, new Predicate.In(0, List.of(present))))
                .isEqualTo(values.subList(350, ROWS));
        assertThat(candidates(file, type, new Predicate.In(0, List.of(absent)))).isEmpty();
    }

    @Test
    void anUnsignedValueIsNeverReadAsANegativeOne() throws IOException {
        Path file = write("int64 n (UINT_64)", UnaryOperator.identity(), -1);

        assertThat(read(file, Primitive.decimal(38, 4), reader -> {}))
                .containsExactly(new BigInteger("18446744073709551615"));
        for (Primitive narrow :
                List.of(Primitive.of(TypeKind.LONG), Primitive.decimal(18, 0), Primitive.decimal(19, 0))) {
            assertThatThrownBy(() -> read(file, narrow, reader -> {}))
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContaining("18446744073709551615 does not fit " + narrow.describe());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int64 n (TIME(MICROS,false))     | LONG
            int64 n (TIME(NANOS,true))       | LONG
            int64 n (TIMESTAMP(NANOS,true))  | LONG
            int64 n (TIMESTAMP(MILLIS,true)) | LONG
            int64 n (DECIMAL(18,0))          | LONG
            int32 n (TIME(MILLIS,true))      | INTEGER
            int32 n (TIME(MILLIS,true))      | LONG
            int32 n (TIME(MILLIS,true))      | DOUBLE
            int32 n (DATE)                   | INTEGER
            int32 n (INTEGER(32,true))       | DATE
            """)
    void anIntegerColumnGivesTheStoredCount(String column, TypeKind kind) throws IOException {
        Path file = write(column, UnaryOperator.identity(), 0, 86_399_999);

        assertThat(read(file, Primitive.of(kind), reader -> {}))
                .containsExactly(BigInteger.ZERO, BigInteger.valueOf(86_399_999));
    }

    @Test
    void anAnnotationDoesNotExcuseAValueThatIsTooLarge() throws IOException {
        Path file = write("int32 n (TIME(MILLIS,true))", UnaryOperator.identity(), 40_000);

        assertThatThrownBy(() -> read(file, Primitive.of(TypeKind.SHORT), reader -> {}))
                .hasMessageContaining("40000 does not fit short");
    }

    /** Its bounds are those of signed numbers, by which 0xFF comes first. */
    @Test
    void aNumberThatIsReadAsBinaryHasNoBounds() throws IOException {
        Path file = new ParquetRows(MessageTypeParser.parseMessageType(
                        "message m { required fixed_len_byte_array(1) n (DECIMAL(2,0)); }"))
                .write(
                        folder.resolve("data.parquet"),
                        2,
                        (row, i) -> row.add(0, Binary.fromConstantByteArray(new byte[] {(byte) (i - 1)})));

        try (ParquetFile opened = ParquetFile.open(Tables.IO, Tables.locate(file), Files.size(file))) {
            SchemaNode leaf =
                    SchemaNode.parse(opened.footer().getSchema()).children().get(0);
            LeafBoundsSource probe =
                    new LeafBoundsSource(opened, leaf, Primitive.of(TypeKind.BINARY), ValueConversion.NONE);
            assertThat(probe.statistics(opened.footer().getRow_groups().get(0)).max())
                    .isNull();
        }
        assertThat(ParquetFiles.read(file, Struct.of(Field.of("n", TypeKind.BINARY))))
                .containsExactly(List.of("ff"), List.of("00"));
    }
}
