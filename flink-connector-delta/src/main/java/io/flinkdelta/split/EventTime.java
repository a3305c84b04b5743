package io.flinkdelta.split;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.Micros;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The event time of a scan that has a watermark.
 *
 * @param output the position in the produced row of the column that has it; null if the log can tell nothing of it
 * @param below the positions of its field, if that column is a ROW
 * @param millisPerUnit set if it is an integer that counts from the epoch, and not a timestamp
 */
@Internal
public record EventTime(
        @Nullable Integer output,
        List<Integer> below,
        @Nullable Integer millisPerUnit) implements Serializable {
    public static final EventTime OPAQUE = new EventTime(null, List.of(), null);

    /** As a lower bound, in epoch milliseconds: there may be a row of any time. */
    public static final long UNKNOWN = Long.MIN_VALUE;

    /** As a lower bound: there is no row. */
    public static final long NONE = Long.MAX_VALUE;

    public EventTime {
        below = List.copyOf(below);
    }

    /** Where a binding has it, or null. */
    public Binding.@Nullable Output in(Binding binding) {
        Binding.Output column = output == null ? null : binding.outputs().get(output);
        if (below.isEmpty()) {
            return column;
        }
        if (!(column instanceof Binding.FromFile row)) {
            return null;
        }
        List<Field> fields = binding.fieldsTo(row);
        ColumnType type = fields.get(fields.size() - 1).type();
        for (int position : below) {
            if (!(type instanceof Struct struct)) {
                return null;
            }
            type = struct.fields().get(position).type();
        }
        return new Binding.FromFile(
                Stream.concat(row.path().stream(), below.stream()).toList());
    }

    /** A lower bound of the times of rows whose column is within some bounds. */
    public long earliest(Bounds bounds) {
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
