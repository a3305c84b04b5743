package io.flinkdelta.delta.scan.bind;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.NameSuggestions;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.Unknown;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.common.types.NameIndex;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.table.DeltaTable;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Matches the types in a DDL against a table's, and gives the types in which to read them. */
final class DeclaredTypeMatcher {
    private final DeltaTable table;
    private final long version;
    private final VariantRules viewRules;

    DeclaredTypeMatcher(DeltaTable table, long version, VariantRules viewRules) {
        this.viewRules = viewRules;
        this.table = table;
        this.version = version;
    }

    /** Matches a declared column to its source path, or without a source, to the table's column of the same name. */
    DeclaredColumn match(RowType.RowField wanted, @Nullable VariantPath source, NameIndex<Field> columns) {
        if (source == null) {
            return new DeclaredColumn(field(wanted, columns, ""), 0);
        }
        DeclaredColumn fed = follow(wanted, source, columns, "");
        Field first = fed.field();
        return new DeclaredColumn(
                new Field(wanted.getName(), first.physicalName(), first.id(), first.type(), first.nullable()),
                fed.depth());
    }

    /** Follows a source path through structs. The part of the path inside a Variant is left for the reader. */
    private DeclaredColumn follow(RowType.RowField wanted, VariantPath source, NameIndex<Field> fields, String prefix) {
        String advice = "Correct the option 'fields.%s.source'.".formatted(wanted.getName());
        Field field = find(fields, ((VariantPath.Key) source.first()).name(), prefix, advice);
        String path = prefix + field.name();
        VariantPath rest = source.rest();
        int depth = 0;
        ColumnType type;
        if (rest.isEmpty() || field.type().is(TypeKind.VOID)) {
            type = match(wanted.getType(), field.type(), path);
        } else if (field.type().is(TypeKind.VARIANT)) {
            type = view(wanted.getType(), path, rest);
        } else if (field.type() instanceof Struct struct && rest.first() instanceof VariantPath.Key) {
            DeclaredColumn inner = follow(wanted, rest, new NameIndex<>(struct.fields(), Field::name), path + ".");
            type = Struct.of(inner.field());
            depth = inner.depth() + 1;
        } else {
            throw error(("The option 'fields.%s.source' goes on to %s in `%s`, which in version %d is %s. A source goes"
                            + " through structs and Variants only. Declare `%3$s` itself, and use a computed column.")
                    .formatted(
                            wanted.getName(), rest, path, version, field.type().describe()));
        }
        return new DeclaredColumn(
                new Field(
                        field.name(),
                        field.physicalName(),
                        field.id(),
                        type,
                        wanted.getType().isNullable()),
                depth);
    }

    /** Matches a declared field by name, and gives it the table's physical name. */
    private Field field(RowType.RowField wanted, NameIndex<Field> fields, String prefix) {
        Field field = find(fields, wanted.getName(), prefix, "Correct it, or leave it out of the DDL.");
        return new Field(
                wanted.getName(),
                field.physicalName(),
                field.id(),
                match(wanted.getType(), field.type(), prefix + wanted.getName()),
                wanted.getType().isNullable());
    }

    private Field find(NameIndex<Field> fields, String name, String prefix, String advice) {
        Field field = find(fields, name);
        if (field == null) {
            throw error("Version %d has no column `%s`. The nearest are %s. %s"
                    .formatted(version, prefix + name, NameSuggestions.nearest(name, fields.names()), advice));
        }
        return field;
    }

    private VariantProjection view(LogicalType declared, String column, VariantPath path) {
        try {
            return new VariantProjection(column, path, FlinkTypes.ofVariantProjection(declared), viewRules);
        } catch (IllegalArgumentException e) {
            throw error("The Variant `%s` is declared %s. %s"
                    .formatted(column + path, declared.asSummaryString(), e.getMessage()));
        }
    }

    private @Nullable Field find(NameIndex<Field> byName, String name) {
        try {
            return byName.find(name);
        } catch (FormatException e) {
            throw error("In version %d, %s. Declare it in its exact letter case.".formatted(version, e.getMessage()));
        }
    }

    private ColumnType match(LogicalType declared, ColumnType actual, String path) {
        if (actual.is(TypeKind.VOID)) {
            return actual;
        }
        if (actual.is(TypeKind.VARIANT)) {
            return view(declared, path, VariantPath.ROOT);
        }
        if (actual instanceof Unknown) {
            throw error(("In version %d, column `%s` has a type that this connector cannot read: %s. Leave"
                            + " it out of the DDL.")
                    .formatted(version, path, actual.describe()));
        }
        if (declared instanceof RowType row && actual instanceof Struct struct) {
            NameIndex<Field> fields = new NameIndex<>(struct.fields(), Field::name);
            return new Struct(row.getFields().stream()
                    .map(wanted -> field(wanted, fields, path + "."))
                    .toList());
        }
        if (declared instanceof ArrayType array && actual instanceof ArrayOf list) {
            LogicalType element = array.getElementType();
            return new ArrayOf(match(element, list.element(), path + ".element"), element.isNullable());
        }
        if (declared instanceof MapType wanted && actual instanceof MapOf map) {
            return new MapOf(
                    match(wanted.getKeyType(), map.key(), path + ".key"),
                    match(wanted.getValueType(), map.value(), path + ".value"),
                    wanted.getValueType().isNullable());
        }
        Primitive wanted = FlinkTypes.primitive(declared);
        if (wanted != null && actual instanceof Primitive stored && canRead(stored, wanted, declared)) {
            return stored.isInterval() && wanted.kind().isInteger()
                    ? new Primitive(wanted.kind(), stored.precision(), 0)
                    : wanted;
        }
        throw error("Column `%s` is declared %s, but in version %d it is %s. Declare it %s."
                .formatted(path, declared.asSummaryString(), version, actual.describe(), advice(actual)));
    }

    private static String advice(ColumnType actual) {
        if (actual instanceof Primitive) {
            return actual.toFlink() + " or a wider type, and cast it in the query";
        }
        return actual instanceof Struct ? "as a ROW" : actual instanceof ArrayOf ? "as an ARRAY" : "as a MAP";
    }

    private static boolean canRead(Primitive stored, Primitive wanted, LogicalType declared) {
        if (declared.is(LogicalTypeRoot.CHAR)) {
            return stored.equals(wanted);
        }
        // An instant that is declared TIMESTAMP is read as its UTC wall-clock time, which is the same number.
        return stored.widensTo(wanted) || (stored.is(TypeKind.TIMESTAMP) && wanted.is(TypeKind.TIMESTAMP_NTZ));
    }

    private DeltaReadException error(String problem) {
        return table.error(problem);
    }
}
