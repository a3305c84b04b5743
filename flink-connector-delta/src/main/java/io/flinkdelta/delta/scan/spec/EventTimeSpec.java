package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.Micros;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The event time of a scan that has a watermark.
 *
 * @param output the position in the produced row of the column that has it; null if the log can tell nothing of it
 * @param nestedPath the positions of its field, if that column is a ROW
 * @param millisPerUnit set if it is an integer that counts from the epoch, and not a timestamp
 */
@Internal
public record EventTimeSpec(
        @Nullable Integer output,
        List<Integer> nestedPath,
        @Nullable Integer millisPerUnit) implements Serializable {
    public static final EventTimeSpec OPAQUE = new EventTimeSpec(null, List.of(), null);

    /** As a lower bound, in epoch milliseconds: there may be a row of any time. */
    public static final long UNKNOWN = Long.MIN_VALUE;

    /** As a lower bound: there is no row. */
    public static final long NONE = Long.MAX_VALUE;

    public EventTimeSpec {
        nestedPath = List.copyOf(nestedPath);
    }

    /** Where a binding has it, or null. */
    public ColumnBinding.@Nullable Output outputIn(ColumnBinding binding) {
        ColumnBinding.Output column = output == null ? null : binding.outputs().get(output);
        if (nestedPath.isEmpty()) {
            return column;
        }
        if (!(column instanceof ColumnBinding.FromFile row)) {
            return null;
        }
        List<Field> fields = binding.fieldsTo(row);
        ColumnType type = fields.get(fields.size() - 1).type();
        for (int position : nestedPath) {
            if (!(type instanceof Struct struct)) {
                return null;
            }
            type = struct.fields().get(position).type();
        }
        return new ColumnBinding.FromFile(
                Stream.concat(row.path().stream(), nestedPath.stream()).toList());
    }

    /** A lower bound of the times of rows whose column is within some bounds. */
    public long minEventTime(ColumnBounds bounds) {
        if (bounds.isAllNull()) {
            return NONE;
        } else if (bounds.min() == null) {
            return UNKNOWN;
        }
        long min = Constant.number(bounds.min());
        if (millisPerUnit == null) {
            return Math.floorDiv(min, Micros.PER_MILLI);
        }
        return Math.multiplyHigh(min, millisPerUnit) == (min * millisPerUnit) >> 63 ? min * millisPerUnit : UNKNOWN;
    }
}
