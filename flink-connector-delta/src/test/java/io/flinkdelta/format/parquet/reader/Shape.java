package io.flinkdelta.format.parquet.reader;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT96;
import static org.apache.parquet.schema.Type.Repetition.OPTIONAL;
import static org.apache.parquet.schema.Type.Repetition.REPEATED;
import static org.apache.parquet.schema.Type.Repetition.REQUIRED;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/**
 * A random column: its layout in a file, the type to read it as, and a source of values.
 *
 * @param writer adds one random occurrence to a record, and returns it as {@code Values} has it
 */
record Shape(Type layout, ColumnType type, Function<Group, Object> writer) {

    /** Adds a value, or for an optional field sometimes none. */
    Object write(Group into, Random random, double nullRate) {
        return layout.isRepetition(OPTIONAL) && random.nextDouble() < nullRate ? null : writer.apply(into);
    }

    /** Makes shapes from one seed. */
    record Factory(Random random) {

        Shape field(String name, int depth) {
            if (depth > 0 && random.nextInt(12) == 0) {
                return repeat(of(name, REPEATED, depth - 1, false), UnaryOperator.identity(), null);
            }
            return of(name, random.nextInt(4) == 0 ? REQUIRED : OPTIONAL, depth, true);
        }

        private Shape of(String name, Repetition repetition, int depth, boolean mayBeCollection) {
            return switch (depth == 0 ? 5 : random.nextInt(6)) {
                case 0, 1 -> struct(name, repetition, depth - 1);
                case 2, 3 -> mayBeCollection ? list(name, repetition, depth - 1) : leaf(name, repetition);
                case 4 -> mayBeCollection ? map(name, repetition, depth - 1) : leaf(name, repetition);
                default -> leaf(name, repetition);
            };
        }

        /** Asks for some of the stored fields, in another order, and for some that the file lacks. */
        Shape struct(String name, Repetition repetition, int depth) {
            List<Shape> stored = IntStream.range(0, 2 + random.nextInt(3))
                    .mapToObj(i -> field("f" + i, depth))
                    .toList();
            List<Integer> wanted = new ArrayList<>(
                    IntStream.rangeClosed(0, stored.size()).boxed().toList());
            Collections.shuffle(wanted, random);
            wanted.subList(0, random.nextInt(3) == 0 ? random.nextInt(wanted.size()) : 0)
                    .clear();
            double nullRate = nullRate();
            return new Shape(
                    Types.buildGroup(repetition)
                            .addFields(stored.stream().map(Shape::layout).toArray(Type[]::new))
                            .named(name),
                    new Struct(wanted.stream()
                            .map(i -> Field.of(
                                    "F" + i, i < stored.size() ? stored.get(i).type : Primitive.of(TypeKind.STRING)))
                            .toList()),
                    parent -> {
                        Group group = parent.addGroup(name);
                        List<Object> values = stored.stream()
                                .map(field -> field.write(group, random, nullRate))
                                .toList();
                        return wanted.stream()
                                .map(i -> i < values.size() ? values.get(i) : null)
                                .toList();
                    });
        }

        /** The standard layout, or one of the two-level ones of Avro, Thrift and Spark 1. */
        private Shape list(String name, Repetition repetition, int depth) {
            Shape repeated;
            if (random.nextInt(3) == 0) {
                String element = random.nextBoolean() ? "array" : name + "_tuple";
                repeated = depth > 0 && random.nextInt(3) == 0
                        ? twoLevelList(element, depth - 1)
                        : of(element, REPEATED, depth, false);
            } else {
                String wrapper = random.nextBoolean() ? "list" : "bag";
                Shape element = of("element", random.nextBoolean() ? REQUIRED : OPTIONAL, depth, true);
                double nullRate = nullRate();
                repeated = new Shape(
                        Types.repeatedGroup().addField(element.layout).named(wrapper),
                        element.type,
                        parent -> element.write(parent.addGroup(wrapper), random, nullRate));
            }
            return annotatedList(name, repetition, repeated);
        }

        private Shape twoLevelList(String name, int depth) {
            return annotatedList(name, REPEATED, of("array", REPEATED, depth, false));
        }

        private Shape annotatedList(String name, Repetition repetition, Shape repeated) {
            Type layout = Types.buildGroup(repetition)
                    .as(LogicalTypeAnnotation.listType())
                    .addField(repeated.layout)
                    .named(name);
            return repeat(repeated, parent -> parent.addGroup(name), layout);
        }

        private Shape repeat(Shape repeated, UnaryOperator<Group> container, Type layout) {
            return new Shape(layout == null ? repeated.layout : layout, new ArrayOf(repeated.type, true), parent -> {
                Group group = container.apply(parent);
                return IntStream.range(0, length())
                        .mapToObj(i -> repeated.writer.apply(group))
                        .toList();
            });
        }

        private Shape map(String name, Repetition repetition, int depth) {
            Shape value = of("value", OPTIONAL, depth, true);
            double nullRate = nullRate();
            Type entries = Types.repeatedGroup()
                    .required(INT64)
                    .named("key")
                    .addField(value.layout)
                    .named("key_value");
            LogicalTypeAnnotation annotation = random.nextBoolean()
                    ? LogicalTypeAnnotation.mapType()
                    : LogicalTypeAnnotation.MapKeyValueTypeAnnotation.getInstance();
            return new Shape(
                    Types.buildGroup(repetition)
                            .as(annotation)
                            .addField(entries)
                            .named(name),
                    new MapOf(Primitive.of(TypeKind.LONG), value.type, true),
                    parent -> {
                        Group group = parent.addGroup(name);
                        Map<Object, Object> map = new HashMap<>();
                        for (long key = length(); key > 0; key--) {
                            map.put(key, value.write(group.addGroup("key_value").append("key", key), random, nullRate));
                        }
                        return map;
                    });
        }

        private int length() {
            return random.nextInt(300) == 0 ? 20 : random.nextInt(3);
        }

        private double nullRate() {
            return new double[] {0, 0, 0.001, 0.3, 0.3, 1}[random.nextInt(6)];
        }

        /** Each leaf makes its value from 64 bits, which repeat often, or never, or only at first. */
        private Shape leaf(String name, Repetition repetition) {
            Leaf leaf = LEAVES.get(random.nextInt(LEAVES.size()));
            int distinct = new int[] {1, 5, 700, Integer.MAX_VALUE}[random.nextInt(4)];
            int shift = random.nextInt(3) == 0 ? random.nextInt(64) : 0;
            AtomicInteger repeating =
                    new AtomicInteger(random.nextBoolean() ? Integer.MAX_VALUE : random.nextInt(2000));
            return new Shape(
                    Types.primitive(leaf.physical, repetition)
                            .length(leaf.physical == FIXED_LEN_BYTE_ARRAY ? 13 : 0)
                            .as(leaf.annotation)
                            .named(name),
                    leaf.type,
                    parent -> {
                        long seed = repeating.decrementAndGet() > 0 ? random.nextInt(distinct) : random.nextLong();
                        return leaf.writer.write(parent, name, (seed * 0x9E3779B97F4A7C15L) >> shift);
                    });
        }
    }

    private interface LeafWriter {
        Object write(Group into, String name, long bits);
    }

    private record Leaf(
            PrimitiveTypeName physical, LogicalTypeAnnotation annotation, Primitive type, LeafWriter writer) {}

    private static final List<Leaf> LEAVES = List.of(
            new Leaf(BOOLEAN, null, Primitive.of(TypeKind.BOOLEAN), (g, n, x) -> after(g.append(n, x < 0), x < 0)),
            new Leaf(
                    INT32,
                    LogicalTypeAnnotation.intType(8),
                    Primitive.of(TypeKind.BYTE),
                    (g, n, x) -> after(g.append(n, (int) (byte) x), (long) (byte) x)),
            new Leaf(
                    INT32,
                    null,
                    Primitive.of(TypeKind.INTEGER),
                    (g, n, x) -> after(g.append(n, (int) x), (long) (int) x)),
            new Leaf(
                    INT32, null, Primitive.of(TypeKind.LONG), (g, n, x) -> after(g.append(n, (int) x), (long) (int) x)),
            new Leaf(
                    INT32,
                    LogicalTypeAnnotation.intType(32, false),
                    Primitive.of(TypeKind.LONG),
                    (g, n, x) -> after(g.append(n, (int) x), x & 0xFFFF_FFFFL)),
            new Leaf(
                    INT32,
                    null,
                    Primitive.of(TypeKind.DOUBLE),
                    (g, n, x) -> after(g.append(n, (int) x), (double) (int) x)),
            new Leaf(INT64, null, Primitive.of(TypeKind.LONG), (g, n, x) -> after(g.append(n, x), x)),
            new Leaf(FLOAT, null, Primitive.of(TypeKind.FLOAT), (g, n, x) -> after(g.append(n, x / 7f), x / 7f)),
            new Leaf(
                    FLOAT,
                    null,
                    Primitive.of(TypeKind.DOUBLE),
                    (g, n, x) -> after(g.append(n, x / 7f), (double) (x / 7f))),
            new Leaf(DOUBLE, null, Primitive.of(TypeKind.DOUBLE), (g, n, x) -> after(g.append(n, x / 7d), x / 7d)),
            new Leaf(
                    BINARY,
                    LogicalTypeAnnotation.stringType(),
                    Primitive.of(TypeKind.STRING),
                    (g, n, x) -> after(g.append(n, text(x)), text(x))),
            new Leaf(BINARY, null, Primitive.of(TypeKind.STRING), (g, n, x) -> after(g.append(n, text(x)), text(x))),
            new Leaf(
                    FIXED_LEN_BYTE_ARRAY,
                    null,
                    Primitive.of(TypeKind.BINARY),
                    (g, n, x) -> after(g.append(n, fixed(x)), HexFormat.of().formatHex(fixed(x).getBytes()))),
            new Leaf(
                    INT32,
                    LogicalTypeAnnotation.dateType(),
                    Primitive.of(TypeKind.DATE),
                    (g, n, x) -> after(g.append(n, (int) (x % 99_999)), x % 99_999)),
            new Leaf(
                    INT32,
                    LogicalTypeAnnotation.dateType(),
                    Primitive.of(TypeKind.TIMESTAMP_NTZ),
                    (g, n, x) -> after(g.append(n, (int) (x % 99_999)), x % 99_999 * 86_400_000_000L)),
            new Leaf(
                    INT64,
                    timestamp(LogicalTypeAnnotation.TimeUnit.MILLIS),
                    Primitive.of(TypeKind.TIMESTAMP),
                    (g, n, x) -> after(g.append(n, x >> 12), (x >> 12) * 1000)),
            new Leaf(
                    INT64,
                    timestamp(LogicalTypeAnnotation.TimeUnit.MICROS),
                    new Primitive(TypeKind.TIMESTAMP, 3, 0),
                    (g, n, x) -> after(g.append(n, x >> 1), Math.floorDiv(x >> 1, 1000) * 1000)),
            new Leaf(
                    INT64,
                    timestamp(LogicalTypeAnnotation.TimeUnit.NANOS),
                    Primitive.of(TypeKind.TIMESTAMP),
                    (g, n, x) -> after(g.append(n, x), Math.floorDiv(x, 1000))),
            new Leaf(
                    INT96,
                    null,
                    Primitive.of(TypeKind.TIMESTAMP),
                    (g, n, x) -> after(g.append(n, int96(x >> 6)), x >> 6)),
            new Leaf(
                    INT32,
                    LogicalTypeAnnotation.decimalType(2, 9),
                    Primitive.decimal(12, 4),
                    (g, n, x) -> after(g.append(n, (int) (x % 1_000_000_000)), decimal(x % 1_000_000_000, 2, 4))),
            new Leaf(
                    INT64,
                    LogicalTypeAnnotation.decimalType(3, 18),
                    Primitive.decimal(18, 3),
                    (g, n, x) -> after(g.append(n, x / 10), decimal(x / 10, 3, 3))),
            new Leaf(INT64, null, Primitive.decimal(25, 5), (g, n, x) -> after(g.append(n, x), decimal(x, 0, 5))),
            new Leaf(
                    FIXED_LEN_BYTE_ARRAY,
                    LogicalTypeAnnotation.decimalType(3, 18),
                    Primitive.decimal(18, 3),
                    (g, n, x) -> after(g.append(n, fixed(x / 10)), decimal(x / 10, 3, 3))),
            new Leaf(
                    BINARY,
                    LogicalTypeAnnotation.decimalType(1, 19),
                    Primitive.decimal(38, 20),
                    (g, n, x) -> after(
                            g.append(
                                    n,
                                    Binary.fromConstantByteArray(
                                            BigInteger.valueOf(x).toByteArray())),
                            decimal(x, 1, 20))));

    private static Object after(Group unused, Object value) {
        return value;
    }

    private static String text(long bits) {
        return bits % 11 == 0 ? "" : "préfixe/" + Long.toString(bits, 36).repeat((int) (bits & 3));
    }

    private static Binary fixed(long value) {
        byte[] bytes = new byte[13];
        Arrays.fill(bytes, (byte) (value >> 63));
        return Binary.fromConstantByteArray(
                ByteBuffer.wrap(bytes).putLong(5, value).array());
    }

    private static NanoTime int96(long micros) {
        long day = 86_400_000_000L;
        return new NanoTime((int) (Math.floorDiv(micros, day) + 2_440_588), Math.floorMod(micros, day) * 1000);
    }

    private static LogicalTypeAnnotation timestamp(LogicalTypeAnnotation.TimeUnit unit) {
        return LogicalTypeAnnotation.timestampType(true, unit);
    }

    private static BigDecimal decimal(long unscaled, int scale, int wantedScale) {
        return BigDecimal.valueOf(unscaled, scale).setScale(wantedScale, RoundingMode.UNNECESSARY);
    }
}
