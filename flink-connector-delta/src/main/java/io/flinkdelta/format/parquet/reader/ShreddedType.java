package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.parquet.metadata.TypeAnnotation;
import io.flinkdelta.format.variant.binary.ValueType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * The Variant type that a {@code typed_value} column stores.
 *
 * @param held the type that the column is decoded as
 * @param isRaw whether no Delta type matches, so that {@code held} only chooses the vector and nothing is converted
 */
record ShreddedType(ValueType type, Primitive held, boolean isRaw) {
    private static final int UUID_BYTES = 16;

    /** Returns null for a type that the specification does not list. */
    static @Nullable ShreddedType of(SchemaNode leaf) {
        SchemaElement element = leaf.element();
        LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
        TypeAnnotation annotation = TypeAnnotation.of(element);
        Type type = element.getType();
        return switch (annotation.category()) {
            case NONE -> plain(element, logical);
            case SIGNED -> type == Type.INT32 || type == Type.INT64 ? integer(type, annotation.digits()) : null;
            case DECIMAL -> decimal(annotation.digits(), annotation.scale());
            case DATE -> of(ValueType.DATE, TypeKind.DATE);
            case TIMESTAMP ->
                type == Type.INT64 ? timestamp(TypeAnnotation.isInstant(element), annotation.digits()) : null;
            case OTHER -> {
                boolean isMicros = logical.isSetTIME()
                        ? logical.getTIME().getUnit().isSetMICROS()
                        : element.getConverted_type() == ConvertedType.TIME_MICROS;
                yield isMicros && type == Type.INT64 ? raw(ValueType.TIME, TypeKind.LONG) : null;
            }
            case UNSIGNED -> null;
        };
    }

    private static @Nullable ShreddedType plain(SchemaElement element, LogicalType logical) {
        boolean isString = logical.isSetSTRING() || element.getConverted_type() == ConvertedType.UTF8;
        boolean isBare = !element.isSetLogicalType() && !element.isSetConverted_type();
        return switch (element.getType()) {
            case BOOLEAN -> of(ValueType.BOOLEAN, TypeKind.BOOLEAN);
            case INT32 -> of(ValueType.INT32, TypeKind.INTEGER);
            case INT64 -> of(ValueType.INT64, TypeKind.LONG);
            case FLOAT -> of(ValueType.FLOAT, TypeKind.FLOAT);
            case DOUBLE -> of(ValueType.DOUBLE, TypeKind.DOUBLE);
            // The specification does not list INT96, but Spark writes all timestamps this way by default.
            case INT96 -> of(ValueType.TIMESTAMP, TypeKind.TIMESTAMP);
            case BYTE_ARRAY ->
                isString
                        ? of(ValueType.STRING, TypeKind.STRING)
                        : isBare ? of(ValueType.BINARY, TypeKind.BINARY) : null;
            case FIXED_LEN_BYTE_ARRAY ->
                logical.isSetUUID() && element.getType_length() == UUID_BYTES
                        ? raw(ValueType.UUID, TypeKind.BINARY)
                        : null;
        };
    }

    private static ShreddedType integer(Type type, int bits) {
        if (type == Type.INT64) {
            return of(ValueType.INT64, TypeKind.LONG);
        }
        return of(
                bits == Byte.SIZE ? ValueType.INT8 : bits == Short.SIZE ? ValueType.INT16 : ValueType.INT32,
                TypeKind.INTEGER);
    }

    private static @Nullable ShreddedType decimal(int precision, int scale) {
        ValueType type =
                precision <= 9 ? ValueType.DECIMAL4 : precision <= 18 ? ValueType.DECIMAL8 : ValueType.DECIMAL16;
        boolean isValid = precision >= 1 && precision <= 38 && scale >= 0 && scale <= precision;
        return isValid ? new ShreddedType(type, Primitive.decimal(precision, scale), false) : null;
    }

    private static ShreddedType timestamp(boolean isInstant, int digits) {
        if (digits > Primitive.MICROS_PRECISION) {
            return raw(isInstant ? ValueType.TIMESTAMP_NANOS : ValueType.TIMESTAMP_NTZ_NANOS, TypeKind.LONG);
        }
        return isInstant
                ? of(ValueType.TIMESTAMP, TypeKind.TIMESTAMP)
                : of(ValueType.TIMESTAMP_NTZ, TypeKind.TIMESTAMP_NTZ);
    }

    private static ShreddedType of(ValueType type, TypeKind held) {
        return new ShreddedType(type, Primitive.of(held), false);
    }

    private static ShreddedType raw(ValueType type, TypeKind held) {
        return new ShreddedType(type, Primitive.of(held), true);
    }
}
