package io.flinkdelta.format.variant.binary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Documents;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.variant.BinaryVariant;
import org.apache.parquet.variant.Variant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a column that is declared VARIANT hands to Flink. */
class FlinkVariantTest {
    private final MetadataCursor keys = new MetadataCursor();
    private final ValueCursor value = new ValueCursor(keys);

    private BinaryVariant toFlink(byte[] metadata, byte[] bytes) {
        keys.moveTo(metadata, 0, metadata.length);
        value.decode(bytes, 0, bytes.length);
        return new VariantCanonicalizer().canonicalize(value);
    }

    private BinaryVariant toFlink(Variant variant) {
        return toFlink(Documents.bytes(variant.getMetadataBuffer()), Documents.bytes(variant.getValueBuffer()));
    }

    /** This has wide offsets, a long string and its values out of order. */
    @Test
    void theWritersChoicesLeaveNoTrace() {
        byte[] metadata = HexFormat.of().parseHex("01020001026261");
        byte[] bytes = HexFormat.of().parseHex("06" + "02" + "0100" + "060000000800" + "400100000078" + "0c07");

        BinaryVariant variant = toFlink(metadata, bytes);

        assertThat(variant.toJson()).isEqualTo("{\"a\":7,\"b\":\"x\"}");
        assertThat(variant).isEqualTo(toFlink(Documents.json("{'a': 7.00, 'b': 'x'}")));
    }

    @Test
    void typesThatFlinkLacksBecomeStrings() {
        Variant variant = Documents.encode(List.of(
                LocalTime.of(12, 0, 0, 5000),
                new Documents.Nanos(-1, true),
                new Documents.Nanos(1, false),
                Map.of("id", new UUID(1, 2))));

        assertThat(toFlink(variant).toJson())
                .isEqualTo("[\"12:00:00.000005\",\"1969-12-31T23:59:59.999999999Z\",\"1970-01-01T00:00:00.000000001\","
                        + "{\"id\":\"00000000-0000-0001-0000-000000000002\"}]");
    }

    @Test
    void aDecimalWithMoreDigitsThanItsTypeGetsAWiderOne() {
        byte[] metadata = {1, 0};

        assertThat(toFlink(metadata, HexFormat.of().parseHex("2000ffffff7f")).toJson())
                .isEqualTo("2147483647");
        assertThat(toFlink(metadata, HexFormat.of().parseHex("201401000000")).toJson())
                .isEqualTo("0.00000000000000000001");
    }

    /** Spark and Flink sort keys as Java does, and the specification by their UTF-8. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyKeyIsFoundInEitherOrder(boolean isByBytes) {
        Comparator<String> byBytes = Comparator.comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned);
        List<String> names = Stream.of("a", "ﬁ", "😀")
                .flatMap(first -> IntStream.range(0, 20).mapToObj(i -> first + i))
                .sorted(isByBytes ? byBytes : Comparator.naturalOrder())
                .toList();

        assertEveryKeyIsFound(names);
    }

    @Test
    void soIsEveryKeyOfASmallObjectThatIsNotSorted() {
        assertEveryKeyIsFound(List.of("z", "m", "a", "q", "b"));
    }

    private void assertEveryKeyIsFound(List<String> storedOrder) {
        keys.moveToEmpty();
        byte[] metadata = keys.encodeWith(
                storedOrder.stream().map(name -> name.getBytes(UTF_8)).toList());
        VariantEncoder encoder = new VariantEncoder();
        int mark = encoder.begin();
        for (int id = 0; id < storedOrder.size(); id++) {
            encoder.field(id);
            value.set(ValueType.INT32, id);
            encoder.add(value);
        }
        encoder.endObject(mark);
        encoder.openCursor(value);
        BinaryVariant inFlink = toFlink(metadata, Arrays.copyOf(value.data(), value.end()));

        for (int id = 0; id < storedOrder.size(); id++) {
            assertThat(new FieldFinder(storedOrder.get(id)).find(value, value.child()))
                    .isTrue();
            assertThat(value.child().bits()).isEqualTo(id);
            assertThat(inFlink.getField(storedOrder.get(id)).toJson()).isEqualTo(String.valueOf(id));
        }
        assertThat(new FieldFinder("ﬁ").find(value, value.child())).isFalse();
    }
}
