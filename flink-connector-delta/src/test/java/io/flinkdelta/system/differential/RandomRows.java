package io.flinkdelta.system.differential;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.testing.ParquetRows;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** Writes random values of a table's types: into data files through parquet-java, and as partition values. */
record RandomRows(Random random) {
    private static final int LONG_DECIMAL_BYTES = 16;

    long write(Path file, List<Field> columns, int rows) throws IOException {
        MessageType schema =
                new MessageType("m", columns.stream().map(RandomRows::layout).toList());
        new ParquetRows(
                        schema,
                        builder -> builder.withCompressionCodec(
                                        random.nextBoolean()
                                                ? CompressionCodecName.SNAPPY
                                                : CompressionCodecName.UNCOMPRESSED)
                                .withDictionaryEncoding(random.nextBoolean())
                                .withRowGroupRowCountLimit(random.nextBoolean() ? 7 : 1000))
                .write(
                        file,
                        rows,
                        (row, n) -> columns.forEach(column -> maybeAdd(row, column.physicalName(), column.type())));
        return Files.size(file);
    }

    private static Type layout(Field field) {
        return layout(field.physicalName(), field.type(), Repetition.OPTIONAL).withId(field.id());
    }

    private static Type layout(String name, ColumnType type, Repetition repetition) {
        if (type instanceof Struct struct) {
            return new GroupType(
                    repetition,
                    name,
                    struct.fields().stream().map(RandomRows::layout).toList());
        } else if (type instanceof ArrayOf list) {
            return Types.optionalList()
                    .element(layout("element", list.element(), Repetition.OPTIONAL))
                    .named(name);
        } else if (type instanceof MapOf map) {
            return Types.optionalMap()
                    .key(layout("key", map.key(), Repetition.REQUIRED))
                    .value(layout("value", map.value(), Repetition.OPTIONAL))
                    .named(name);
        }
        Primitive scalar = (Primitive) type;
        String stored = switch (scalar.kind()) {
            case BOOLEAN, FLOAT, DOUBLE, BINARY -> scalar.describe() + " x";
            case BYTE, SHORT, INTEGER ->
                "int32 x (INTEGER(%d,true))".formatted(scalar.kind().bits());
            case LONG -> "int64 x";
            case STRING -> "binary x (STRING)";
            case DATE -> "int32 x (DATE)";
            case DECIMAL ->
                (scalar.isShortDecimal() ? "int64" : "fixed_len_byte_array(" + LONG_DECIMAL_BYTES + ")") + " x ("
                        + scalar.describe().toUpperCase(Locale.ROOT) + ")";
            default -> "int64 x (TIMESTAMP(MICROS,%s))".formatted(scalar.is(TypeKind.TIMESTAMP));
        };
        PrimitiveType parsed = MessageTypeParser.parseMessageType("message m { optional " + stored + "; }")
                .getType(0)
                .asPrimitiveType();
        return Types.primitive(parsed.getPrimitiveTypeName(), repetition)
                .length(parsed.getTypeLength())
                .as(parsed.getLogicalTypeAnnotation())
                .named(name);
    }

    private void maybeAdd(Group parent, String name, ColumnType type) {
        if (random.nextInt(6) == 0) {
            return;
        } else if (type instanceof Primitive scalar) {
            add(parent, name, scalar, random.nextLong() >> random.nextInt(64));
            return;
        }
        Group group = parent.addGroup(name);
        if (type instanceof Struct struct) {
            struct.fields().forEach(field -> maybeAdd(group, field.physicalName(), field.type()));
            return;
        }
        for (int left = random.nextInt(4); left > 0; left--) {
            Group entry = group.addGroup(0);
            if (type instanceof MapOf map) {
                add(entry, "key", (Primitive) map.key(), left);
                maybeAdd(entry, "value", map.value());
            } else {
                maybeAdd(entry, "element", ((ArrayOf) type).element());
            }
        }
    }

    private static void add(Group parent, String name, Primitive type, long bits) {
        switch (type.kind()) {
            case BOOLEAN -> parent.add(name, bits < 0);
            case BYTE, SHORT, INTEGER ->
                parent.add(name, (int) (bits % (1L << (type.kind().bits() - 1))));
            case FLOAT -> parent.add(name, bits % 20 == 7 ? Float.NaN : bits / 7f);
            case DOUBLE -> parent.add(name, bits % 20 == 7 ? Double.NEGATIVE_INFINITY : bits / 7d);
            case STRING, BINARY -> parent.add(name, bits == 0 ? "" : "é" + bits);
            case DATE -> parent.add(name, (int) (bits % 100_000));
            case DECIMAL -> {
                if (type.isShortDecimal()) {
                    parent.add(name, bits % BigInteger.TEN.pow(type.precision()).longValue());
                } else {
                    parent.add(
                            name,
                            Binary.fromConstantByteArray(ByteBuffer.allocate(LONG_DECIMAL_BYTES)
                                    .putLong(bits >> 63)
                                    .putLong(bits)
                                    .array()));
                }
            }
            default -> parent.add(name, type.is(TypeKind.LONG) ? bits : bits >> 8);
        }
    }

    /** One of a few, as the protocol spells it. */
    String partitionValue(Primitive type) {
        int n = random.nextInt(5) - 2;
        return random.nextInt(6) == 0
                ? null
                : switch (type.kind()) {
                    case BOOLEAN -> Boolean.toString(n < 0);
                    case BYTE, SHORT, INTEGER, LONG -> Integer.toString(n * 50);
                    case FLOAT, DOUBLE -> Double.toString(n / 10d);
                    case DECIMAL -> BigDecimal.valueOf(n * 1234L, type.scale()).toPlainString();
                    case DATE -> LocalDate.ofEpochDay(n * 9000L).toString();
                    case TIMESTAMP -> "2021-01-0%dT03:04:06.00000%1$dZ".formatted(n + 3);
                    case TIMESTAMP_NTZ -> "2021-01-0%d 03:04:06".formatted(n + 3);
                    default -> "a+b %d%%/é".formatted(n);
                };
    }
}
