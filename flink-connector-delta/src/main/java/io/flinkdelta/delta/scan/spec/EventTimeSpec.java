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
 * Says where a scan with a watermark finds its event time.
 *
 * @param output the position of the time's column in the produced row, or null if the log cannot bound the time
 * @param nestedPath the positions down to the time's field, if that column is a ROW
 * @param millisPerUnit set if the column is an integer that counts from the epoch, and null if it is a timestamp
 */
@Internal
public record EventTimeSpec(
        @Nullable Integer output,
        List<Integer> nestedPath,
        @Nullable Integer millisPerUnit) implements Serializable {
    public static final EventTimeSpec OPAQUE = new EventTimeSpec(null, List.of(), null);

    /** The minimum event time of rows that may have any time. */
    public static final long UNKNOWN = Long.MIN_VALUE;

    /** The minimum event time of no rows at all. */
    public static final long NONE = Long.MAX_VALUE;

    public EventTimeSpec {
        nestedPath = List.copyOf(nestedPath);
    }

    /** Returns the time's output in a binding, or null if the log cannot bound it. */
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

    /** Converts the bounds of the time's column to a minimum event time in epoch milliseconds. */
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
