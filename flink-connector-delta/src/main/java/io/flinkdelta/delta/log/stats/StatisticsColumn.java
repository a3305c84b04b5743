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
 * A column whose statistics are wanted.
 *
 * @param path physical names, through structs
 * @param type as the query reads it: a primitive, or a view of a Variant
 */
@Internal
public record StatisticsColumn(List<String> path, ColumnType type) {
    public StatisticsColumn {
        path = List.copyOf(path);
    }

    /** Makes bounds of what the log has. Any of it may be missing. */
    public ColumnBounds bounds(
            @Nullable Constant min, @Nullable Constant max, @Nullable Long nulls, @Nullable Long rows) {
        // Other counts say nothing once rows have been deleted.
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
            // The file has a value that does not fit the view. It is read, so that the value is reported.
            return ColumnBounds.UNKNOWN;
        } else if (scalar != null) {
            // A row may lack the path, which no statistic tells.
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
