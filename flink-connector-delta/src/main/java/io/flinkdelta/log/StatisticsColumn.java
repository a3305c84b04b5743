package io.flinkdelta.log;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.View;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.Kind;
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
    Bounds bounds(@Nullable Constant min, @Nullable Constant max, @Nullable Long nulls, @Nullable Long rows) {
        // Other counts say nothing once rows have been deleted.
        boolean hasNoNulls = nulls != null && nulls == 0;
        if (nulls != null && nulls.equals(rows) && min == null && max == null) {
            return Bounds.ALL_NULL;
        }
        if (type instanceof Primitive primitive) {
            return Bounds.between(
                    primitive, Side.LOWER.widen(min, primitive), Side.UPPER.widen(max, primitive), !hasNoNulls);
        }
        View view = (View) type;
        Primitive scalar = view.scalarType();
        if (Constant.NULL.equals(min) || Constant.NULL.equals(max)) {
            // The file has a value that does not fit the view. It is read, so that the value is reported.
            return Bounds.UNKNOWN;
        } else if (scalar != null) {
            // A row may lack the path, which no statistic tells.
            return Bounds.between(scalar, Side.LOWER.widen(min, scalar), Side.UPPER.widen(max, scalar), true);
        }
        return hasNoNulls && view.path().isEmpty() && view.type().is(Kind.VARIANT) ? Bounds.NO_NULLS : Bounds.UNKNOWN;
    }
}
