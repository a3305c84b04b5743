package io.flinkdelta.delta.log.stats;

import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.TypeKind;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A column whose statistics are requested.
 *
 * @param path the physical names from the top-level column down through structs
 * @param type the type that the query reads: a primitive or a Variant projection
 */
@Internal
public record StatisticsColumn(List<String> path, ColumnType type) {
    public StatisticsColumn {
        path = List.copyOf(path);
    }

    /** Builds bounds from the log's values, any of which may be missing. */
    public ColumnBounds bounds(
            @Nullable Constant min, @Nullable Constant max, @Nullable Long nulls, @Nullable Long rows) {
        // Only a count of zero or of all rows is reliable once rows have been deleted.
        boolean hasNoNulls = nulls != null && nulls == 0;
        if (nulls != null && nulls.equals(rows) && min == null && max == null) {
            return ColumnBounds.ALL_NULL;
        }
        if (type instanceof Primitive primitive) {
            return ColumnBounds.between(
                    primitive,
                    StatsBoundWidener.LOWER.widen(min, primitive),
                    StatsBoundWidener.UPPER.widen(max, primitive),
                    !hasNoNulls);
        }
        VariantProjection projection = (VariantProjection) type;
        Primitive scalar = projection.scalarType();
        if (Constant.NULL.equals(min) || Constant.NULL.equals(max)) {
            // The file has a value that does not fit the declared type. The file must be read, so that the value is
            // reported.
            return ColumnBounds.UNKNOWN;
        } else if (scalar != null) {
            // NULL is always possible, because no statistic shows whether a row lacks the path.
            return ColumnBounds.between(
                    scalar,
                    StatsBoundWidener.LOWER.widen(min, scalar),
                    StatsBoundWidener.UPPER.widen(max, scalar),
                    true);
        }
        return hasNoNulls && projection.path().isEmpty() && projection.type().is(TypeKind.VARIANT)
                ? ColumnBounds.NO_NULLS
                : ColumnBounds.UNKNOWN;
    }
}
