package io.flinkdelta.delta.log.stats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.delta.log.parse.LogJson;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans random documents that Jackson wrote. Their strings are full of JSON's punctuation. */
class JsonScannerTest {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final List<String> PIECES = List.of(
            "a", "long and plain", "\"", "\\", "{", "}", "[", "]", "|", ",", ":", " ", "\n", "é", "¢", "ݻ", "😀");

    private static String text(Random random) {
        return random.ints(random.nextInt(8), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining());
    }

    private static ObjectNode object(Random random, int depth) {
        ObjectNode object = NODES.objectNode();
        for (int fields = random.nextInt(6); fields > 0; fields--) {
            object.set(text(random), value(random, depth + 1));
        }
        return object;
    }

    private static JsonNode value(Random random, int depth) {
        return switch (random.nextInt(depth < 4 ? 9 : 6)) {
            case 0 -> NODES.numberNode(random.nextLong() >> random.nextInt(64));
            case 1 ->
                NODES.numberNode(BigInteger.ONE
                        .shiftLeft(63)
                        .subtract(BigInteger.valueOf(random.nextInt(2)))
                        .multiply(BigInteger.valueOf(random.nextInt(5) - 2)));
            case 2 -> NODES.numberNode(random.nextGaussian() * 1e7);
            case 3 -> random.nextBoolean() ? NODES.nullNode() : NODES.booleanNode(random.nextBoolean());
            case 4, 5 -> NODES.textNode(text(random));
            case 6 -> {
                ArrayNode array = NODES.arrayNode();
                random.ints(random.nextInt(4)).forEach(unused -> array.add(value(random, depth + 1)));
                yield array;
            }
            default -> object(random, depth);
        };
    }

    /** Puts other bytes around the document, as in a batch. */
    private static JsonScanner scan(byte[] json, int length) {
        byte[] batch = ("\"}{" + new String(json, UTF_8) + "\"}}}}}}}}\"}}}}}}}}").getBytes(UTF_8);
        JsonScanner scanner = new JsonScanner();
        scanner.moveTo(batch, 3, length);
        return scanner;
    }

    /** Enters, skips and leaves objects at random. */
    private static void compare(JsonScanner scanner, JsonNode object, Random random) {
        boolean hasField = scanner.firstField();
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            JsonNode value = field.getValue();
            assertThat(hasField).isTrue();
            assertThat(scanner.nameIs(field.getKey().getBytes(UTF_8))).isTrue();
            assertThat(scanner.nameIs((field.getKey() + "a").getBytes(UTF_8))).isFalse();
            assertThat(scanner.isAtObject()).isEqualTo(value.isObject());
            if (value.isObject() && random.nextBoolean()) {
                compare(scanner, value, random);
            } else {
                scanner.skipValue();
                assertThat(scanner.text()).isEqualTo(value.textValue());
                assertThat(scanner.bool()).isEqualTo(value.isBoolean() ? value.booleanValue() : null);
                assertThat(scanner.number()).isEqualTo(value.isNumber() ? value.toString() : null);
                assertThat(scanner.integer())
                        .isEqualTo(value.isIntegralNumber() && value.canConvertToLong() ? value.longValue() : null);
            }
            if (random.nextInt(6) == 0) {
                scanner.skipToEnd();
                return;
            }
            hasField = scanner.nextField();
        }
        assertThat(hasField).isFalse();
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void findsWhatWasWritten(long seed) throws IOException {
        Random random = new Random(seed);
        for (int round = 0; round < 2000; round++) {
            ObjectNode document = object(random, 0);
            byte[] json = (round % 2 == 0 ? LogJson.MAPPER.writeValueAsString(document) : document.toPrettyString())
                    .getBytes(UTF_8);
            compare(scan(json, json.length), document, random);
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void noticesACutAnywhere(long seed) throws IOException {
        Random random = new Random(seed);
        for (int round = 0; round < 20; round++) {
            byte[] json = LogJson.MAPPER.writeValueAsBytes(object(random, 0));
            for (int length = 0; length < json.length; length++) {
                assertThatThrownBy(scan(json, length)::skipValue).isInstanceOf(FormatException.class);
            }
        }
    }
}
