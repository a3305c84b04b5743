package io.flinkdelta.common.types;

import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Converts the Flink types that a query declares to {@link ColumnType}s. */
@Internal
public final class FlinkTypes {
    private static final int MILLIS_PRECISION = 3;

    private FlinkTypes() {}

    /**
     * Returns the type that a Variant value is converted to.
     *
     * @throws IllegalArgumentException if no Variant value converts to some part of the type. The message is a sentence
     *     for the user
     */
    public static ColumnType ofVariantProjection(LogicalType declared) {
        if (declared instanceof RowType row) {
            return new Struct(row.getFields().stream()
                    .map(field -> new Field(
                            field.getName(),
                            field.getName(),
                            null,
                            ofVariantProjection(field.getType()),
                            field.getType().isNullable()))
                    .toList());
        } else if (declared instanceof ArrayType array) {
            return new ArrayOf(
                    ofVariantProjection(array.getElementType()),
                    array.getElementType().isNullable());
        } else if (declared instanceof MapType map) {
            Primitive key = Primitive.of(TypeKind.STRING);
            if (!key.equals(primitive(map.getKeyType()))) {
                throw new IllegalArgumentException(
                        "The keys of a Variant object are STRING, not " + map.getKeyType() + ".");
            }
            return new MapOf(
                    key,
                    ofVariantProjection(map.getValueType()),
                    map.getValueType().isNullable());
        }
        Primitive scalar = switch (declared.getTypeRoot()) {
            case VARIANT -> Primitive.of(TypeKind.VARIANT);
            case TIME_WITHOUT_TIME_ZONE -> time(TypeKind.TIME, declared, MILLIS_PRECISION);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> time(TypeKind.TIMESTAMP, declared, Integer.MAX_VALUE);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> time(TypeKind.TIMESTAMP_NTZ, declared, Integer.MAX_VALUE);
            case CHAR -> null;
            default -> primitive(declared);
        };
        if (scalar == null) {
            throw new IllegalArgumentException(
                    "No Variant value converts to " + declared + ". Use STRING or BYTES, and cast it in the query.");
        }
        return scalar;
    }

    /**
     * Returns the type in which an ordinary column is read, or null if the declared type is not a supported primitive.
     */
    public static @Nullable Primitive primitive(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> Primitive.of(TypeKind.BOOLEAN);
            case TINYINT -> Primitive.of(TypeKind.BYTE);
            case SMALLINT -> Primitive.of(TypeKind.SHORT);
            case INTEGER -> Primitive.of(TypeKind.INTEGER);
            case BIGINT -> Primitive.of(TypeKind.LONG);
            case FLOAT -> Primitive.of(TypeKind.FLOAT);
            case DOUBLE -> Primitive.of(TypeKind.DOUBLE);
            case DECIMAL -> Primitive.decimal(LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
            case CHAR, VARCHAR -> new Primitive(TypeKind.STRING, LogicalTypeChecks.getLength(type), 0);
            case VARBINARY ->
                LogicalTypeChecks.getLength(type) == Integer.MAX_VALUE ? Primitive.of(TypeKind.BINARY) : null;
            case DATE -> Primitive.of(TypeKind.DATE);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> time(TypeKind.TIMESTAMP, type, Primitive.MICROS_PRECISION);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> time(TypeKind.TIMESTAMP_NTZ, type, Primitive.MICROS_PRECISION);
            default -> null;
        };
    }

    /** Returns the type of the nested field at a path of positions. */
    public static LogicalType typeAt(RowType root, List<Integer> path) {
        LogicalType type = root;
        for (int position : path) {
            // RowType.getChildren() copies all the fields on each call.
            type = type instanceof RowType row
                    ? row.getTypeAt(position)
                    : type.getChildren().get(position);
        }
        return type;
    }

    private static Primitive time(TypeKind kind, LogicalType type, int maxPrecision) {
        return new Primitive(kind, Math.min(LogicalTypeChecks.getPrecision(type), maxPrecision), 0);
    }
}
