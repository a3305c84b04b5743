package io.flinkdelta.plan;

import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.MapOf;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.ColumnType.Unknown;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.Names;
import io.flinkdelta.model.NearMatches;
import io.flinkdelta.storage.Location;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Matches the types in a DDL against a table's, and gives the types in which to read them. */
final class DeclaredTypes {
    private final Location table;
    private final long version;

    DeclaredTypes(Location table, long version) {
        this.table = table;
        this.version = version;
    }

    /** The declared fields, in their order, with the table's physical names. */
    Struct match(RowType declared, Struct actual, String prefix) {
        Names<Field> byName = new Names<>(actual.fields(), Field::name);
        List<Field> fields = new ArrayList<>();
        for (RowType.RowField wanted : declared.getFields()) {
            String path = prefix + wanted.getName();
            Field field = find(byName, wanted.getName());
            if (field == null) {
                List<String> names = actual.fields().stream().map(Field::name).toList();
                throw error("Version %d has no column `%s`. The nearest are %s. Correct it, or leave it out of the DDL."
                        .formatted(version, path, NearMatches.of(wanted.getName(), names)));
            }
            fields.add(new Field(
                    wanted.getName(),
                    field.physicalName(),
                    field.id(),
                    match(wanted.getType(), field.type(), path),
                    wanted.getType().isNullable()));
        }
        return new Struct(fields);
    }

    private @Nullable Field find(Names<Field> byName, String name) {
        try {
            return byName.find(name);
        } catch (FormatException e) {
            throw error("In version %d, %s. Declare it in its exact letter case.".formatted(version, e.getMessage()));
        }
    }

    private ColumnType match(LogicalType declared, ColumnType actual, String path) {
        if (actual.is(Kind.VOID)) {
            return actual;
        }
        if (actual instanceof Unknown || actual.is(Kind.VARIANT)) {
            throw error(("In version %d, column `%s` has a type that this connector cannot read: %s. Leave"
                            + " it out of the DDL.")
                    .formatted(version, path, actual.describe()));
        }
        if (declared instanceof RowType row && actual instanceof Struct struct) {
            return match(row, struct, path + ".");
        }
        if (declared instanceof ArrayType array && actual instanceof ListOf list) {
            LogicalType element = array.getElementType();
            return new ListOf(match(element, list.element(), path + ".element"), element.isNullable());
        }
        if (declared instanceof MapType wanted && actual instanceof MapOf map) {
            return new MapOf(
                    match(wanted.getKeyType(), map.key(), path + ".key"),
                    match(wanted.getValueType(), map.value(), path + ".value"),
                    wanted.getValueType().isNullable());
        }
        Primitive wanted = primitive(declared);
        if (wanted != null && actual instanceof Primitive stored && canRead(stored, wanted, declared)) {
            return wanted;
        }
        throw error("Column `%s` is declared %s, but in version %d it is %s. Declare it %s."
                .formatted(path, declared.asSummaryString(), version, actual.describe(), advice(actual)));
    }

    private static String advice(ColumnType actual) {
        if (actual instanceof Primitive) {
            return actual.toFlink() + " or a wider type, and cast it in the query";
        }
        return actual instanceof Struct ? "as a ROW" : actual instanceof ListOf ? "as an ARRAY" : "as a MAP";
    }

    private static boolean canRead(Primitive stored, Primitive wanted, LogicalType declared) {
        if (declared.is(LogicalTypeRoot.CHAR)) {
            return stored.equals(wanted);
        }
        // A timestamp declared TIMESTAMP is its UTC wall time, which is the same number.
        return stored.widensTo(wanted) || (stored.is(Kind.TIMESTAMP) && wanted.is(Kind.TIMESTAMP_NTZ));
    }

    private static @Nullable Primitive primitive(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> Primitive.of(Kind.BOOLEAN);
            case TINYINT -> Primitive.of(Kind.BYTE);
            case SMALLINT -> Primitive.of(Kind.SHORT);
            case INTEGER -> Primitive.of(Kind.INTEGER);
            case BIGINT -> Primitive.of(Kind.LONG);
            case FLOAT -> Primitive.of(Kind.FLOAT);
            case DOUBLE -> Primitive.of(Kind.DOUBLE);
            case DECIMAL -> Primitive.decimal(LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
            case CHAR, VARCHAR -> new Primitive(Kind.STRING, LogicalTypeChecks.getLength(type), 0);
            case VARBINARY -> LogicalTypeChecks.getLength(type) == Integer.MAX_VALUE ? Primitive.of(Kind.BINARY) : null;
            case DATE -> Primitive.of(Kind.DATE);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp(Kind.TIMESTAMP, type);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> timestamp(Kind.TIMESTAMP_NTZ, type);
            default -> null;
        };
    }

    private static Primitive timestamp(Kind kind, LogicalType type) {
        return new Primitive(kind, Math.min(LogicalTypeChecks.getPrecision(type), Primitive.MICROS_PRECISION), 0);
    }

    private DeltaReadException error(String problem) {
        return new DeltaReadException(table.toString(), problem);
    }
}
