package io.flinkdelta.common.types;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.common.error.FormatException;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/** The type of a column in the table, or the type in which a query reads it. */
@Internal
public sealed interface ColumnType extends Serializable {
    /** Returns the Flink type that can hold every value of this type. */
    DataType toFlink();

    /** Returns the type as Delta spells it, including nested types. Messages and comparisons use this text. */
    String describe();

    /** A struct's fields, an array's element, or a map's key and value. */
    default List<Field> children() {
        return List.of();
    }

    /** Returns a struct, an array or a map with other children. Any other type is returned as it is. */
    default ColumnType withChildren(List<Field> others) {
        if (this instanceof ArrayOf list) {
            return new ArrayOf(others.get(0).type(), list.containsNull());
        } else if (this instanceof MapOf map) {
            return new MapOf(others.get(0).type(), others.get(1).type(), map.valueContainsNull());
        }
        return this instanceof Struct ? new Struct(others) : this;
    }

    default boolean is(TypeKind kind) {
        return this instanceof Primitive primitive && primitive.kind() == kind;
    }

    /**
     * A type without children.
     *
     * @param precision a decimal's digits, a time's fractional digits, or a string's maximum length. For an integer it
     *     is 0, unless the integer stores an interval
     */
    record Primitive(TypeKind kind, int precision, int scale) implements ColumnType {
        public static final int MICROS_PRECISION = 6;

        /**
         * Flink's DDL has no interval columns. An interval is therefore read as the integer that stores it, and the
         * precision identifies the unit.
         */
        public static final Primitive MONTHS_INTERVAL = new Primitive(TypeKind.INTEGER, 1, 0);

        public static final Primitive MICROS_INTERVAL = new Primitive(TypeKind.LONG, 2, 0);

        public static Primitive of(TypeKind kind) {
            return switch (kind) {
                case TIMESTAMP, TIMESTAMP_NTZ -> new Primitive(kind, MICROS_PRECISION, 0);
                case STRING -> new Primitive(kind, Integer.MAX_VALUE, 0);
                default -> new Primitive(kind, 0, 0);
            };
        }

        public static Primitive decimal(int precision, int scale) {
            return new Primitive(TypeKind.DECIMAL, precision, scale);
        }

        /** Whether the other type can hold every value of this type exactly. */
        public boolean widensTo(Primitive other) {
            return switch (other.kind) {
                case BYTE, SHORT, INTEGER, LONG -> kind.isInteger() && kind.bits() <= other.kind.bits();
                case FLOAT -> kind == TypeKind.FLOAT || (kind.isInteger() && kind.bits() <= 16);
                case DOUBLE ->
                    kind == TypeKind.DOUBLE || kind == TypeKind.FLOAT || (kind.isInteger() && kind.bits() <= 32);
                case DECIMAL ->
                    (kind == TypeKind.DECIMAL || kind.isInteger())
                            && scale <= other.scale
                            && integerDigits() <= other.integerDigits();
                case TIMESTAMP_NTZ -> kind == TypeKind.TIMESTAMP_NTZ || kind == TypeKind.DATE;
                case STRING -> kind == TypeKind.STRING && precision <= other.precision;
                default -> kind == other.kind;
            };
        }

        public boolean isInterval() {
            return kind.isInteger() && precision != 0;
        }

        /** Returns the maximum number of digits before the decimal point, for an integer or a decimal. */
        public int integerDigits() {
            return switch (kind) {
                case BYTE -> 3;
                case SHORT -> 5;
                case INTEGER -> 10;
                case LONG -> 19;
                default -> precision - scale;
            };
        }

        /** Whether this is a decimal whose unscaled value fits a long. */
        public boolean isShortDecimal() {
            return kind == TypeKind.DECIMAL && DecimalData.isCompact(precision);
        }

        /** Whether this is a timestamp that is finer than microseconds. Only a Variant can hold such a timestamp. */
        public boolean hasNanos() {
            return kind.isTimestamp() && precision > MICROS_PRECISION;
        }

        @Override
        public DataType toFlink() {
            return switch (kind) {
                case BOOLEAN -> DataTypes.BOOLEAN();
                case BYTE -> DataTypes.TINYINT();
                case SHORT -> DataTypes.SMALLINT();
                case INTEGER -> DataTypes.INT();
                case LONG -> DataTypes.BIGINT();
                case FLOAT -> DataTypes.FLOAT();
                case DOUBLE -> DataTypes.DOUBLE();
                case DECIMAL -> DataTypes.DECIMAL(precision, scale);
                // Flink has no columns of the NULL type. A void column can be read as any type, so STRING will do.
                case STRING, VOID -> DataTypes.STRING();
                case BINARY -> DataTypes.BYTES();
                case DATE -> DataTypes.DATE();
                case TIMESTAMP -> DataTypes.TIMESTAMP_LTZ(precision);
                case TIMESTAMP_NTZ -> DataTypes.TIMESTAMP(precision);
                case TIME -> DataTypes.TIME(precision);
                case VARIANT -> DataTypes.VARIANT();
            };
        }

        @Override
        public String describe() {
            if (kind == TypeKind.DECIMAL) {
                return "decimal(" + precision + "," + scale + ")";
            } else if (isInterval()) {
                return precision == MONTHS_INTERVAL.precision ? "interval year to month" : "interval day to second";
            }
            return equals(of(kind)) ? kind.deltaName() : kind.deltaName() + "(" + precision + ")";
        }
    }

    /** Delta's {@code struct}. A table's schema is a struct too. */
    record Struct(List<Field> fields) implements ColumnType {
        public Struct {
            fields = List.copyOf(fields);
        }

        public static Struct of(Field... fields) {
            return new Struct(List.of(fields));
        }

        @Override
        public List<Field> children() {
            return fields;
        }

        @Override
        public DataType toFlink() {
            return DataTypes.ROW(fields.stream()
                    .map(field -> DataTypes.FIELD(field.name(), field.type().toFlink()))
                    .toList());
        }

        @Override
        public String describe() {
            return fields.stream()
                    .map(field -> field.name() + ":" + field.type().describe())
                    .collect(joining(",", "struct<", ">"));
        }
    }

    /** Delta's {@code array}. */
    record ArrayOf(ColumnType element, boolean containsNull) implements ColumnType {
        @Override
        public List<Field> children() {
            return List.of(new Field("element", "element", null, element, containsNull));
        }

        @Override
        public DataType toFlink() {
            return DataTypes.ARRAY(element.toFlink());
        }

        @Override
        public String describe() {
            return "array<" + element.describe() + ">";
        }
    }

    /** Delta's {@code map}. Keys are never null. */
    record MapOf(ColumnType key, ColumnType value, boolean valueContainsNull) implements ColumnType {
        @Override
        public List<Field> children() {
            return List.of(
                    new Field("key", "key", null, key, false),
                    new Field("value", "value", null, value, valueContainsNull));
        }

        @Override
        public DataType toFlink() {
            return DataTypes.MAP(key.toFlink(), value.toFlink());
        }

        @Override
        public String describe() {
            return "map<" + key.describe() + "," + value.describe() + ">";
        }
    }

    /**
     * A {@code variant} column as a query reads it: the value at a path, converted to a type. The user docs call this a
     * typed view. Inside the type, {@link TypeKind#VARIANT} means that a value is not converted.
     *
     * @param column the Variant's name in the table, for errors, such as {@code order.details}
     */
    record VariantProjection(String column, VariantPath path, ColumnType type, VariantRules rules)
            implements ColumnType {
        public VariantProjection(String column, VariantPath path, ColumnType type) {
            this(column, path, type, VariantRules.VIEW);
        }

        /** Whether this is a whole column that is declared as a string, which gives its JSON text. */
        public boolean isJson() {
            return path.isEmpty() && type.is(TypeKind.STRING) && !rules.isCast();
        }

        /**
         * Returns the type if this projects a single converted scalar, and otherwise null. JSON text does not count.
         */
        public @Nullable Primitive scalarType() {
            return type instanceof Primitive scalar && !scalar.is(TypeKind.VARIANT) && !isJson() ? scalar : null;
        }

        public VariantProjection withType(ColumnType other) {
            return new VariantProjection(column, path, other, rules);
        }

        /** Returns the projection of one field of this ROW. */
        public VariantProjection ofField(int position) {
            Field field = children().get(position);
            return new VariantProjection(column, path.then(new VariantPath.Key(field.name())), field.type(), rules);
        }

        @Override
        public List<Field> children() {
            return type.children();
        }

        @Override
        public DataType toFlink() {
            return type.toFlink();
        }

        @Override
        public String describe() {
            // Both kinds of view give the same value wherever both take it.
            return "variant" + path + " as " + type.describe()
                    + (rules.isCast() ? " by " + rules.kind() + " in " + rules.zone() : "");
        }
    }

    /** A type that cannot be read. It matters only to a query that declares the column. */
    record Unknown(String description) implements ColumnType {
        @Override
        public DataType toFlink() {
            throw new FormatException("Flink has no type for " + description);
        }

        @Override
        public String describe() {
            return description;
        }
    }
}
