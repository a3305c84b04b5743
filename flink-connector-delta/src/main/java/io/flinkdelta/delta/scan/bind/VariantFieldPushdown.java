package io.flinkdelta.delta.scan.bind;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.delta.scan.spec.VariantExtraction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a projected field of a Variant projection into a projection of its own. For example, {@code v.user.id} becomes
 * the path {@code .user.id}. The enclosing ROWs are then not built, and no column is read to see whether they are NULL.
 */
final class VariantFieldPushdown {
    private VariantFieldPushdown() {}

    /** Returns the column reduced to the field at a path, or null if that field is not inside a Variant projection. */
    static @Nullable DeclaredColumn isolate(Field column, List<Integer> path) {
        if (path.isEmpty()) {
            return null;
        } else if (column.type() instanceof VariantProjection projection) {
            VariantProjection narrow = narrow(projection, path);
            return narrow == null || !column.nullable() ? null : new DeclaredColumn(column.withType(narrow), 0);
        }
        DeclaredColumn inner = column.type() instanceof Struct struct
                ? isolate(struct.fields().get(path.get(0)), path.subList(1, path.size()))
                : null;
        return inner == null ? null : new DeclaredColumn(column.withType(Struct.of(inner.field())), inner.depth() + 1);
    }

    /** Returns the column that gives the result of a call on a VARIANT in a declared column. */
    static DeclaredColumn extract(DeclaredColumn column, VariantExtraction call) {
        return extract(
                column.field(),
                column.locate(call.column().subList(1, call.column().size())),
                call);
    }

    private static DeclaredColumn extract(Field column, List<Integer> path, VariantExtraction call) {
        ColumnType type = column.type();
        int depth = 0;
        if (type instanceof VariantProjection projection) {
            for (int position : path) {
                projection = projection.ofField(position);
            }
            type = new VariantProjection(
                    projection.column(), projection.path().then(call.path()), call.type(), call.rules());
        } else if (type instanceof Struct struct) {
            DeclaredColumn inner = extract(struct.fields().get(path.get(0)), path.subList(1, path.size()), call);
            type = Struct.of(inner.field());
            depth = inner.depth() + 1;
        }
        return new DeclaredColumn(new Field(column.name(), column.physicalName(), column.id(), type, true), depth);
    }

    /** Returns null if the path has a NOT NULL field, which can only be checked together with its enclosing ROW. */
    private static @Nullable VariantProjection narrow(VariantProjection projection, List<Integer> path) {
        VariantProjection narrow = projection;
        for (int position : path) {
            if (!narrow.children().get(position).nullable()) {
                return null;
            }
            narrow = narrow.ofField(position);
        }
        return narrow;
    }
}
