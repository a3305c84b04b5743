package io.flinkdelta.flink.table.function;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.common.vector.RowView;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.PathFinder;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.convert.MismatchListener;
import io.flinkdelta.format.variant.convert.VariantConverter;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.api.TableRuntimeException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.variant.Variant;
import org.jspecify.annotations.Nullable;

/** Extracts a path from many values, through a vector with one slot. Owned by one thread. */
final class PathExtractor {
    private final String function;
    private final VariantRules rules;
    private final VariantArgument argument = new VariantArgument();
    private final VariantConverter converter;
    private final Vector vector;
    private final RowView row;
    private final RowData.FieldGetter getter;
    private final TypeSerializer<Object> copier;
    private @Nullable String path;
    private PathFinder finder = new PathFinder(VariantPath.ROOT);

    PathExtractor(String function, LogicalType type, VariantRules rules) {
        this.function = function;
        this.rules = rules;
        ColumnType view = FlinkTypes.ofVariantProjection(type);
        vector = Vector.of(view);
        row = new RowView(new Vector[] {vector});
        getter = RowData.createFieldGetter(type, 0);
        copier = InternalSerializers.create(type);
        converter = VariantConverter.of(view, rules, "", this::mismatch);
    }

    /** The result is in Flink's internal classes. It is a copy, as the next call overwrites the vector. */
    @Nullable Object apply(Variant variant, String wanted) {
        if (!wanted.equals(path)) {
            finder = new PathFinder(SparkPath.parse(function, wanted));
            path = wanted;
        }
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

    private void mismatch(String below, ColumnType declared, ValueCursor found) {
        if (rules.kind() == VariantRules.Kind.CAST) {
            throw new TableRuntimeException("%s met %s. Name a type that fits, or use %s to get NULL."
                    .formatted(
                            function,
                            MismatchListener.describe(path + below, declared, found),
                            VariantGet.LENIENT_NAME));
        }
    }
}
