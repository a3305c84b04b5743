package io.flinkdelta.function;

import io.flinkdelta.convert.Mismatches;
import io.flinkdelta.convert.Target;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.LimitException;
import io.flinkdelta.model.VariantPath;
import io.flinkdelta.plan.FlinkTypes;
import io.flinkdelta.variant.PathFinder;
import io.flinkdelta.variant.Value;
import io.flinkdelta.vector.RowView;
import io.flinkdelta.vector.Vector;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.api.TableRuntimeException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.variant.Variant;
import org.jspecify.annotations.Nullable;

/** Takes one path out of value after value, through a vector of one slot. Owned by one thread. */
final class Extraction {
    private final String function;
    private final String path;
    private final boolean failsOnMismatch;

    private final Argument argument = new Argument();
    private final PathFinder finder;
    private final Target target;
    private final Vector vector;
    private final RowView row;
    private final RowData.FieldGetter getter;
    private final TypeSerializer<Object> copier;

    Extraction(String function, String path, LogicalType type, boolean failsOnMismatch) {
        this.function = function;
        this.path = path;
        this.failsOnMismatch = failsOnMismatch;
        finder = new PathFinder(parsePath(function, path));
        ColumnType view = FlinkTypes.ofView(type);
        vector = Vector.of(view);
        row = new RowView(new Vector[] {vector});
        getter = RowData.createFieldGetter(type, 0);
        copier = InternalSerializers.create(type);
        target = Target.of(view, path, this::mismatch);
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
            Value value = argument.open(variant);
            if (!finder.follow(value)) {
                return null;
            }
            target.begin(vector);
            target.reserve(1);
            target.set(0, value);
            target.end();
        } catch (FormatException | LimitException e) {
            throw Argument.unreadable(function, e);
        }
        Object result = getter.getFieldOrNull(row);
        return result == null ? null : copier.copy(result);
    }

    private void mismatch(String where, ColumnType declared, Value found) {
        if (failsOnMismatch) {
            throw new TableRuntimeException("%s met %s. Name a type that fits, or use %s to get NULL."
                    .formatted(function, Mismatches.describe(where, declared, found), VariantGet.LENIENT_NAME));
        }
    }
}
