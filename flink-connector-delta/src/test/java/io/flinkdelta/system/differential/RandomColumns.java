package io.flinkdelta.system.differential;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Makes and changes the columns of one table. */
final class RandomColumns {
    private static final List<Primitive> SCALARS = Stream.concat(
                    EnumSet.range(TypeKind.BOOLEAN, TypeKind.TIMESTAMP_NTZ).stream()
                            .filter(kind -> kind != TypeKind.DECIMAL)
                            .map(Primitive::of),
                    Stream.of(Primitive.decimal(5, 2), Primitive.decimal(15, 0), Primitive.decimal(30, 9)))
            .toList();

    private final Random random;
    private final String mapping;
    private int lastId;

    /** Takes the mode of column mapping. */
    RandomColumns(Random random, String mapping) {
        this.random = random;
        this.mapping = mapping;
    }

    int lastId() {
        return lastId;
    }

    Field any(int depth) {
        return named(type(depth));
    }

    Field named(ColumnType type) {
        int id = ++lastId;
        return mapping.equals("none")
                ? new Field("c" + id, "c" + id, id, type, true)
                : new Field("c " + id, "col-" + id, id, type, true);
    }

    Primitive scalar() {
        return SCALARS.get(random.nextInt(SCALARS.size()));
    }

    private ColumnType type(int depth) {
        return switch (depth == 0 ? 3 : random.nextInt(7)) {
            case 0 -> Struct.of(any(depth - 1), any(depth - 1));
            case 1 -> new ArrayOf(type(depth - 1), true);
            case 2 ->
                new MapOf(Primitive.of(random.nextBoolean() ? TypeKind.STRING : TypeKind.LONG), type(depth - 1), true);
            default -> scalar();
        };
    }

    /** A struct gets another field, a scalar a wider type, and under column mapping either may be renamed instead. */
    Field changed(Field field) {
        if (!mapping.equals("none") && random.nextInt(3) == 0) {
            return new Field(field.name() + "r", field.physicalName(), field.id(), field.type(), true);
        } else if (field.type() instanceof Struct struct) {
            return field.withType(new Struct(
                    Stream.concat(struct.fields().stream(), Stream.of(any(1))).toList()));
        }
        if (!(field.type() instanceof Primitive type)) {
            return field;
        }
        return field.withType(
                switch (type.kind()) {
                    case BYTE, SHORT -> Primitive.of(TypeKind.INTEGER);
                    case INTEGER -> Primitive.of(random.nextBoolean() ? TypeKind.LONG : TypeKind.DOUBLE);
                    case FLOAT -> Primitive.of(TypeKind.DOUBLE);
                    case DATE -> Primitive.of(TypeKind.TIMESTAMP_NTZ);
                    case DECIMAL ->
                        type.precision() > 34 ? type : Primitive.decimal(type.precision() + 4, type.scale() + 1);
                    default -> type;
                });
    }

    /** As a {@code schemaString} has it. */
    Object describe(ColumnType type) {
        if (type instanceof Struct struct) {
            return Map.of(
                    "type",
                    "struct",
                    "fields",
                    struct.fields().stream().map(this::describe).toList());
        } else if (type instanceof ArrayOf list) {
            return Map.of("type", "array", "elementType", describe(list.element()), "containsNull", true);
        } else if (type instanceof MapOf map) {
            return Map.of(
                    "type",
                    "map",
                    "keyType",
                    describe(map.key()),
                    "valueType",
                    describe(map.value()),
                    "valueContainsNull",
                    true);
        }
        return type.describe();
    }

    private Object describe(Field field) {
        Map<String, Object> metadata = mapping.equals("none")
                ? Map.of()
                : Map.of(
                        "delta.columnMapping.id", field.id(), "delta.columnMapping.physicalName", field.physicalName());
        return Map.of("name", field.name(), "type", describe(field.type()), "nullable", true, "metadata", metadata);
    }
}
