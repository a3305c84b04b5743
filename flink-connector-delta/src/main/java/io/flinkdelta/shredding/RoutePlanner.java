package io.flinkdelta.shredding;

import io.flinkdelta.convert.Shortcut;
import io.flinkdelta.convert.Target;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.ColumnType.View;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.UnsupportedException;
import io.flinkdelta.model.VariantPath;
import io.flinkdelta.shredding.Shredded.Elements;
import io.flinkdelta.shredding.Shredded.Fields;
import io.flinkdelta.shredding.Shredded.Invalid;
import io.flinkdelta.shredding.Shredded.Scalars;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the routes of a view in one file.
 *
 * @param isAligned whether each stored slot has the same place in the output, as it does until an index picks some
 */
record RoutePlanner(Column metadata, Faults faults, boolean isAligned) {
    Route plan(Shredded root, View view) {
        String column = view.column();
        if (view.path().isEmpty() && view.type().is(Kind.STRING)) {
            Cursor cursor = cursor(root, column);
            return new WholeRoute(root, cursor, Target.ofJson((Primitive) view.type(), column, cursor));
        }
        return follow(root, view.path(), view.type(), column + view.path());
    }

    /** Goes down what is left of a path. Errors name all of it. */
    private Route follow(Shredded node, VariantPath rest, ColumnType type, String path) {
        if (node.typed() instanceof Invalid invalid) {
            throw UnsupportedException.feature(invalid.clause());
        } else if (rest.isEmpty()) {
            return arrive(node, type, path);
        }
        if (rest.first() instanceof VariantPath.Key key && node.typed() instanceof Fields fields) {
            Shredded field = fields.byName().get(key.name());
            if (field != null) {
                return follow(field, rest.rest(), type, path);
            }
        } else if (rest.first() instanceof VariantPath.Index index && node.typed() instanceof Elements elements) {
            Route element =
                    new RoutePlanner(metadata, faults, false).follow(elements.element(), rest.rest(), type, path);
            return element == Route.MISSING ? element : new IndexRoute(elements.list(), index.position(), element);
        }
        if (node.value() == null) {
            return Route.MISSING;
        }
        Cursor cursor = cursor(node, path);
        return new SearchRoute(node.value(), rest, cursor, Target.of(type, path, cursor));
    }

    private Route arrive(Shredded node, ColumnType type, String path) {
        Cursor cursor = cursor(node, path);
        if (type instanceof Struct row && node.typed() instanceof Fields fields) {
            List<Route> routes = new ArrayList<>();
            for (Field field : row.fields()) {
                VariantPath step = VariantPath.ROOT.then(new VariantPath.Key(field.name()));
                routes.add(follow(node, step, field.type(), path + step));
            }
            return new RowRoute(node, fields, row, routes, path, cursor);
        } else if (type instanceof ListOf array && node.typed() instanceof Elements elements) {
            Route element = follow(elements.element(), VariantPath.ROOT, array.element(), path + "[*]");
            return new ArrayRoute(node, elements, array, element, path, cursor);
        }
        Target target = Target.of(type, path, cursor);
        if (isAligned && type instanceof Primitive scalar && node.typed() instanceof Scalars scalars) {
            Shortcut shortcut = Shortcut.between(scalars.type(), scalars.scale(), scalar);
            if (shortcut != null) {
                return new DirectRoute(scalars, node.value(), scalar, shortcut, cursor, target);
            }
        }
        return new WholeRoute(node, cursor, target);
    }

    private Cursor cursor(Shredded node, String path) {
        return new Cursor(metadata, node.group(), path, faults);
    }
}
