package io.flinkdelta.format.variant.binary;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Documents;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.types.variant.BinaryVariant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VariantCanonicalizerTest {
    private final VariantCanonicalizer canonical = new VariantCanonicalizer();

    private BinaryVariant of(String json) {
        return canonical.canonicalize(Documents.toFlink(Documents.json(json)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"b\":1,\"a\":{\"c\":[],\"b\":null}} | {\"a\":{\"b\":null,\"c\":[]},\"b\":1}",
                "[1.50, 100.00, 0.0] | [1.5, 100, 0]",
                "12345678901234567890.10 | 12345678901234567890.1",
                "{\"\uFFFD\":1,\"\uD83D\uDE00\":2} | {\"\uD83D\uDE00\":2,\"\uFFFD\":1}"
            })
    void equalValuesGetEqualBytes(String one, String other) {
        assertThat(Documents.toFlink(Documents.json(one))).isNotEqualTo(Documents.toFlink(Documents.json(other)));

        assertThat(of(one)).isEqualTo(of(other));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "-129",
                "-9223372036854775808",
                "100000000000000000000",
                "-0.000000001",
                "{\"k\":[true,\"é\",{\"\":2.5}]}"
            })
    void theValueStays(String json) {
        assertThat(Documents.decode(of(json))).isEqualTo(Documents.decode(Documents.toFlink(Documents.json(json))));
    }

    /** Above 256 keys, an id takes two bytes. The same ids with other names must not reuse the metadata. */
    @ParameterizedTest
    @ValueSource(ints = {1, 256, 257, 1000})
    void keysAreRenumberedAtEveryDepth(int keys) {
        for (String prefix : List.of("a", "b", "a")) {
            List<String> fields = new ArrayList<>(IntStream.range(0, keys)
                    .mapToObj(i -> "'%s%d': [{'%1$s0': %2$d}]".formatted(prefix, i))
                    .toList());
            String ascending = "{" + String.join(",", fields) + "}";
            Collections.reverse(fields);

            assertThat(of("{" + String.join(",", fields) + "}")).isEqualTo(of(ascending));
            assertThat(Documents.decode(of(ascending)))
                    .isEqualTo(Documents.decode(Documents.toFlink(Documents.json(ascending))));
        }
    }
}
