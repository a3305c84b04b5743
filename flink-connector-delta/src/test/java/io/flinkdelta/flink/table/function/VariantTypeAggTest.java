package io.flinkdelta.flink.table.function;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.format.variant.infer.ObservedType;
import io.flinkdelta.testing.Documents;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.types.variant.Variant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariantTypeAggTest {
    private static final Path STORED = Path.of("src/test/state/type-agg-v1.json");

    private static Row accumulate(VariantTypeAgg function, List<Variant> values) {
        Row accumulator = function.createAccumulator();
        values.forEach(value -> function.accumulate(accumulator, value));
        return accumulator;
    }

    /** Also checks that merging the values one by one, in reverse order, gives the same type. */
    private static String typeOf(List<Variant> values) {
        VariantTypeAgg function = new VariantTypeAgg();
        Row merged = function.createAccumulator();
        for (int i = values.size() - 1; i >= 0; i--) {
            function.merge(merged, List.of(accumulate(function, List.of(values.get(i))), function.createAccumulator()));
        }
        String type = function.getValue(accumulate(function, values));
        assertThat(new VariantTypeAgg().getValue(merged)).isEqualTo(type);
        return type;
    }

    private static List<Variant> json(String... documents) {
        return Stream.of(documents)
                .<Variant>map(text -> Documents.toFlink(Documents.json(text)))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            1; 9223372036854775807; 3.00; null       | BIGINT
            1; 9223372036854775808                   | DECIMAL(38, 0)
            100; 0.125                               | DECIMAL(18, 3)
            1234567890123456789; 0.5                 | DECIMAL(38, 1)
            12345678901234567890; 0.1234567890123456789 | DOUBLE
            1; 1e3                                   | DOUBLE
            1; 'one'; true                           | STRING
            1; {}                                    | VARIANT
            null                                     | VARIANT
            []; [[1], []]                            | ARRAY<ARRAY<BIGINT>>
            {}                                       | MAP<STRING, VARIANT>
            {'': 1, 'b': 2}                          | MAP<STRING, BIGINT>
            {'b`': {'c': true}}; {'A': 1, 'a': null} | ROW<`A` BIGINT, `a` VARIANT, `b``` ROW<`c` BOOLEAN>>
            """)
    void theTypeThatFits(String documents, String type) {
        assertThat(typeOf(json(documents.split(";")))).isEqualTo(type);
    }

    @Test
    void typesThatJsonLacks() {
        Object document = Map.of(
                "a",
                1f,
                "b",
                ByteBuffer.allocate(1),
                "c",
                LocalDate.EPOCH,
                "d",
                Instant.EPOCH,
                "e",
                LocalDate.EPOCH.atStartOfDay());

        assertThat(typeOf(List.of(Documents.toFlink(Documents.encode(document)))))
                .isEqualTo("ROW<`a` FLOAT, `b` BYTES, `c` DATE, `d` TIMESTAMP_LTZ(6), `e` TIMESTAMP(6)>");
    }

    @Test
    void manyKeysAreAMap() {
        String[] documents = IntStream.rangeClosed(0, ObservedType.MAX_FIELDS)
                .mapToObj("{'user%d': {'n': 1}}"::formatted)
                .toArray(String[]::new);

        assertThat(typeOf(json(documents))).isEqualTo("MAP<STRING, ROW<`n` BIGINT>>");
    }

    @Test
    void whatLiesTooDeepStaysAVariant() {
        assertThat(typeOf(json("[".repeat(100) + "]".repeat(100))))
                .isEqualTo("ARRAY<".repeat(ObservedType.MAX_DEPTH) + "VARIANT" + ">".repeat(ObservedType.MAX_DEPTH));
        assertThat(typeOf(json("{'a':".repeat(100) + "1" + "}".repeat(100))))
                .isEqualTo("ROW<`a` ".repeat(ObservedType.MAX_DEPTH) + "VARIANT" + ">".repeat(ObservedType.MAX_DEPTH));
    }

    @Test
    void everyStoredAccumulatorOpens() throws IOException {
        String many = IntStream.rangeClosed(0, ObservedType.MAX_FIELDS)
                .mapToObj("'k%d': 'x'"::formatted)
                .collect(joining(",", "{", "}"));
        Row written = accumulate(new VariantTypeAgg(), json("{'a': [12.5, null], 'm': " + many + "}"));
        Row stored = Row.of(Files.readString(STORED));

        assertThat(new VariantTypeAgg().getValue(stored))
                .isEqualTo("ROW<`a` ARRAY<DECIMAL(18, 1)>, `m` MAP<STRING, STRING>>");
        assertThat(written).as("other text needs another version").isEqualTo(stored);
        assertThatThrownBy(() -> new VariantTypeAgg().getValue(Row.of("{\"version\":99}")))
                .hasMessageContaining("format version 99");
    }
}
