package io.flinkdelta.flink.table.lookup;

import io.flinkdelta.delta.table.DeltaTable;
import java.io.Serializable;
import java.util.Objects;
import java.util.stream.Stream;
import net.openhft.hashing.LongHashFunction;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The key of a lookup: some fields of the cached rows. Values match as Flink's Java objects do. It is thread-safe. */
final class LookupKey implements Serializable {
    private static final long serialVersionUID = 1L;

    private final RowType rowType;
    private final RowData.FieldGetter[] getters;

    /** The positions of the floating-point keys that Flink may have made from a filter on zero. */
    private final int[] zeroKeys;

    /**
     * {@code paths} has the paths of the join's keys in the row. The last parameter says whether Flink may have turned
     * a filter such as {@code x = 0E0} into a key.
     */
    LookupKey(DeltaTable table, RowType rowType, int[][] paths, boolean mayLookUpConstantZero) {
        this.rowType = rowType;
        getters = new RowData.FieldGetter[paths.length];
        for (int i = 0; i < paths.length; i++) {
            LogicalType type = rowType.getTypeAt(paths[i][0]);
            // Flink has several classes for each of these, which are not equal to each other.
            if (!type.getChildren().isEmpty() || type.is(LogicalTypeRoot.VARIANT)) {
                throw new ValidationException(
                        "A lookup in the Delta table at %s cannot have a key of type %s. Join on its fields: 'fields.<column>.source' makes a column of one."
                                .formatted(table, type.asSummaryString()));
            }
            getters[i] = RowData.createFieldGetter(type, paths[i][0]);
        }
        zeroKeys = Stream.of(paths)
                .mapToInt(path -> path[0])
                .filter(position ->
                        mayLookUpConstantZero && rowType.getTypeAt(position).is(LogicalTypeFamily.APPROXIMATE_NUMERIC))
                .toArray();
    }

    RowType rowType() {
        return rowType;
    }

    int hashOfRow(RowData row) {
        long hash = 0;
        for (RowData.FieldGetter getter : getters) {
            hash = mix(hash, getter.getFieldOrNull(row));
        }
        return (int) hash;
    }

    int hashOfProbe(GenericRowData probe) {
        long hash = 0;
        for (int i = 0; i < getters.length; i++) {
            hash = mix(hash, probe.getField(i));
        }
        return (int) hash;
    }

    /** Java's own hash of a long is the same for many packed ids, and that of bytes for many short arrays. */
    private static long mix(long hash, @Nullable Object value) {
        long bits = value instanceof Long number
                ? number
                : value instanceof byte[] bytes ? LongHashFunction.xx().hashBytes(bytes) : Objects.hashCode(value);
        return LongHashFunction.xx().hashLong(hash + bits);
    }

    boolean matches(RowData row, GenericRowData probe) {
        for (int i = 0; i < getters.length; i++) {
            if (!Objects.deepEquals(getters[i].getFieldOrNull(row), probe.getField(i))) {
                return false;
            }
        }
        return true;
    }

    /** Whether the row has a -0.0 that a filter on zero should match, but that a probe for 0.0 would not find. */
    boolean hasHiddenZero(RowData row) {
        for (int position : zeroKeys) {
            double value = rowType.getTypeAt(position).is(LogicalTypeRoot.FLOAT)
                    ? row.getFloat(position)
                    : row.getDouble(position);
            if (Double.compare(value, -0.0) == 0) {
                return true;
            }
        }
        return false;
    }
}
