package io.flinkdelta.delta.scan.bind;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.VariantPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a projected field of a view into a view of its own, such as {@code v.user.id} into the path
 * {@code .user.id}. The ROWs on the way are then not built, and nothing is read to tell if they are NULL.
 */
final class VariantFieldPushdown {
    private VariantFieldPushdown() {}

    /** Returns the column cut down to the field at a path, or null if that is no field of a view. */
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

    /** Returns null under a NOT NULL, which can only be checked together with the ROW around it. */
    private static @Nullable VariantProjection narrow(VariantProjection projection, List<Integer> path) {
        VariantProjection narrow = projection;
        for (int position : path) {
            Field field = narrow.children().get(position);
            if (!field.nullable()) {
                return null;
            }
            narrow = new VariantProjection(
                    projection.column(), narrow.path().then(new VariantPath.Key(field.name())), field.type());
        }
        return narrow;
    }
}
