package io.flinkdelta.flink.table.function;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.vector.RowView;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.PathFinder;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.convert.MismatchListener;
import io.flinkdelta.format.variant.convert.VariantConverter;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.api.TableRuntimeException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.variant.Variant;
import org.jspecify.annotations.Nullable;

/** Extracts the same path from many values, through a vector with one slot. Owned by one thread. */
final class PathExtractor {
    private final String function;
    private final String path;
    private final boolean failsOnMismatch;

    private final VariantArgument argument = new VariantArgument();
    private final PathFinder finder;
    private final VariantConverter converter;
    private final Vector vector;
    private final RowView row;
    private final RowData.FieldGetter getter;
    private final TypeSerializer<Object> copier;

    PathExtractor(String function, String path, LogicalType type, boolean failsOnMismatch) {
        this.function = function;
        this.path = path;
        this.failsOnMismatch = failsOnMismatch;
        finder = new PathFinder(parsePath(function, path));
        ColumnType view = FlinkTypes.ofVariantProjection(type);
        vector = Vector.of(view);
        row = new RowView(new Vector[] {vector});
        getter = RowData.createFieldGetter(type, 0);
        copier = InternalSerializers.create(type);
        converter = VariantConverter.of(view, path, this::mismatch);
    }

    static VariantPath parsePath(String function, String text) {
        try {
            if (!text.strip().startsWith("$")) {
                throw new IllegalArgumentException("No root");
            }
            return VariantPath.parse(text.strip().substring(1));
        } catch (IllegalArgumentException e) {
            throw new ValidationException(
                    "%s takes a path such as '$.contacts[0][\"first name\"]', and not '%s'.".formatted(function, text));
        }
    }

    boolean isOf(String other) {
        return path.equals(other);
    }

    /** The result is in Flink's internal classes. It is a copy, as the next call overwrites the vector. */
    @Nullable Object apply(Variant variant) {
        try {
            ValueCursor value = argument.open(variant);
            if (!finder.follow(value)) {
                return null;
            }
            converter.begin(vector);
            converter.reserve(1);
            converter.set(0, value);
            converter.end();
        } catch (FormatException | LimitException e) {
            throw VariantArgument.unreadable(function, e);
        }
        Object result = getter.getFieldOrNull(row);
        return result == null ? null : copier.copy(result);
    }

    private void mismatch(String where, ColumnType declared, ValueCursor found) {
        if (failsOnMismatch) {
            throw new TableRuntimeException("%s met %s. Name a type that fits, or use %s to get NULL."
                    .formatted(function, MismatchListener.describe(where, declared, found), VariantGet.LENIENT_NAME));
        }
    }
}
