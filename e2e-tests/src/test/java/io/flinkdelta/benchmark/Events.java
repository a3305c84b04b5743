package io.flinkdelta.benchmark;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.TypeKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A million click events of 16 fields. */
final class Events {
    static final int ROWS = 1_000_000;

    private static final Primitive LONG = Primitive.of(TypeKind.LONG);
    private static final Primitive INT = Primitive.of(TypeKind.INTEGER);
    private static final Primitive STRING = Primitive.of(TypeKind.STRING);

    /**
     * A field of an event.
     *
     * @param maker makes the value from a random source and the row's number, or returns null if the event lacks the
     *     field
     */
    record Attribute(String name, Primitive type, BiFunction<SplittableRandom, Long, Object> maker) {}

    static final List<Attribute> ATTRIBUTES = List.of(
            new Attribute("event_id", LONG, (random, row) -> row),
            new Attribute("user_id", LONG, (random, row) -> random.nextLong(10_000_000)),
            new Attribute("kind", STRING, (random, row) -> "kind" + random.nextInt(20)),
            oneOf("country", "Brazil", "China", "France", "Germany", "India", "Japan", "Peru", "United States"),
            new Attribute(
                    "amount", Primitive.decimal(8, 2), (random, row) -> BigDecimal.valueOf(random.nextInt(100_000), 2)),
            new Attribute("qty", INT, (random, row) -> random.nextInt(50)),
            new Attribute("event_ms", LONG, (random, row) -> 1_750_000_000_000L + 37 * row),
            new Attribute(
                    "session_id", STRING, (random, row) -> Long.toHexString(new SplittableRandom(row / 8).nextLong())),
            new Attribute("url", STRING, (random, row) -> "/catalog/item/" + random.nextInt(100_000)),
            oneOf("referrer", "search", "mail", "direct", "social", "partner"),
            oneOf("device", "phone", "tablet", "desktop"),
            oneOf("os", "android", "ios", "linux", "macos", "windows"),
            oneOf("browser", "chrome", "edge", "firefox", "safari"),
            new Attribute("is_new", Primitive.of(TypeKind.BOOLEAN), (random, row) -> random.nextInt(10) == 0),
            new Attribute("score", INT, (random, row) -> random.nextInt(1000)),
            new Attribute(
                    "latency_us",
                    LONG,
                    (random, row) -> random.nextBoolean() ? null : (Object) random.nextLong(2_000_000)));

    private Events() {}

    private static Attribute oneOf(String name, String... words) {
        return new Attribute(name, STRING, (random, row) -> words[random.nextInt(words.length)]);
    }

    static Primitive typeOf(String name) {
        return ATTRIBUTES.stream()
                .filter(attribute -> attribute.name().equals(name))
                .findFirst()
                .orElseThrow()
                .type();
    }

    /** The same events on each call. */
    static Stream<List<Object>> rows() {
        SplittableRandom random = new SplittableRandom(1);
        return LongStream.range(0, ROWS)
                .mapToObj(row -> ATTRIBUTES.stream()
                        .map(attribute -> attribute.maker().apply(random, row))
                        .toList());
    }
}
