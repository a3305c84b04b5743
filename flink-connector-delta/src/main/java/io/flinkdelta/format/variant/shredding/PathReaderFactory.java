package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.format.variant.convert.BulkConverter;
import io.flinkdelta.format.variant.convert.UndeclaredKeys;
import io.flinkdelta.format.variant.convert.VariantConverter;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Elements;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Fields;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Invalid;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Scalars;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the readers for a Variant projection, by walking it together with a file's shredding schema.
 *
 * @param isAligned whether each stored slot maps to the same output slot. That stops being true below an array index
 */
record PathReaderFactory(LeafColumn metadata, VariantRules rules, VariantErrorHandler errors, boolean isAligned) {
    PathReader create(ShreddedNode root, VariantProjection projection) {
        String column = projection.column();
        if (projection.isJson()) {
            BatchCursor cursor = cursor(root, column);
            return new WholeValueReader(
                    root, cursor, VariantConverter.ofJson((Primitive) projection.type(), column, cursor));
        }
        return forPath(root, projection.path(), projection.type(), column + projection.path());
    }

    /** Creates the reader for the rest of a path. Errors name the whole path. */
    private PathReader forPath(ShreddedNode node, VariantPath rest, ColumnType type, String path) {
        if (node.typed() instanceof Invalid invalid) {
            throw UnsupportedException.feature(invalid.clause());
        } else if (rest.isEmpty()) {
            return forValue(node, type, path);
        }
        if (rest.first() instanceof VariantPath.Key key && node.typed() instanceof Fields fields) {
            ShreddedNode field = fields.byName().get(key.name());
            if (field != null) {
                return forPath(field, rest.rest(), type, path);
            }
        } else if (rest.first() instanceof VariantPath.Index index && node.typed() instanceof Elements elements) {
            PathReader element = new PathReaderFactory(metadata, rules, errors, false)
                    .forPath(elements.element(), rest.rest(), type, path);
            return element == PathReader.MISSING
                    ? element
                    : new ArrayIndexReader(elements.list(), index.position(), element);
        }
        if (node.value() == null) {
            return PathReader.MISSING;
        }
        BatchCursor cursor = cursor(node, path);
        return new UnshreddedPathReader(node.value(), rest, cursor, VariantConverter.of(type, rules, path, cursor));
    }

    private PathReader forValue(ShreddedNode node, ColumnType type, String path) {
        BatchCursor cursor = cursor(node, path);
        if (type instanceof Struct row && node.typed() instanceof Fields fields) {
            List<PathReader> readers = new ArrayList<>();
            for (Field field : row.fields()) {
                VariantPath step = VariantPath.ROOT.then(new VariantPath.Key(field.name()));
                readers.add(forPath(node, step, field.type(), path + step));
            }
            PathReader object = new ShreddedObjectReader(node, fields, row, readers, path, cursor);
            return rules.isLossless()
                    ? new UndeclaredKeysReader(object, node, fields, new UndeclaredKeys(row, path, cursor), cursor)
                    : object;
        } else if (type instanceof ArrayOf array && node.typed() instanceof Elements elements) {
            PathReader element = forPath(elements.element(), VariantPath.ROOT, array.element(), path + "[*]");
            return new ShreddedArrayReader(node, elements, array, element, path, cursor);
        }
        VariantConverter converter = VariantConverter.of(type, rules, path, cursor);
        if (isAligned && type instanceof Primitive scalar && node.typed() instanceof Scalars scalars) {
            BulkConverter bulkConverter = BulkConverter.between(scalars.type(), scalars.scale(), scalar, rules);
            if (bulkConverter != null) {
                return new ShreddedScalarReader(scalars, node.value(), scalar, bulkConverter, cursor, converter);
            }
        }
        return new WholeValueReader(node, cursor, converter);
    }

    private BatchCursor cursor(ShreddedNode node, String path) {
        return new BatchCursor(metadata, node.group(), path, rules, errors);
    }
}
