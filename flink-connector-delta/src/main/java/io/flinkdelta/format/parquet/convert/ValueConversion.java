package io.flinkdelta.format.parquet.convert;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.vector.IntVector;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.ValueVector;
import java.util.function.LongUnaryOperator;
import org.apache.flink.annotation.Internal;

/** Converts a batch of values from the file's type to the requested type. */
@Internal
public interface ValueConversion {
    ValueConversion NONE = (from, to, count) -> {};

    /**
     * Converts the first {@code count} values, none of them null. When both types are held in one
     * class of vector, {@code from} and {@code to} are the same object.
     */
    void apply(ValueVector from, ValueVector to, int count);

    /** Returns a conversion that applies this one, and then the next one in place. */
    default ValueConversion then(ValueConversion next) {
        if (next == NONE) {
            return this;
        }
        return (from, to, count) -> {
            apply(from, to, count);
            next.apply(to, to, count);
        };
    }

    /** Applies a function between vectors of ints or longs, in any pairing. */
    static ValueConversion map(LongUnaryOperator function) {
        return (from, to, count) -> {
            for (int i = 0; i < count; i++) {
                long result = function.applyAsLong(numberAt(from, i));
                if (to instanceof LongVector longs) {
                    longs.values()[i] = result;
                } else {
                    ((IntVector) to).values()[i] = (int) result;
                }
            }
        };
    }

    /**
     * Reads the array directly. {@link ValueVector#getNumber} could still treat the vector as a constant, because its
     * nulls are not written yet.
     */
    static long numberAt(ValueVector vector, int index) {
        return vector instanceof LongVector longs ? longs.values()[index] : ((IntVector) vector).values()[index];
    }

    /** Copies ints into longs. */
    static void widen(ValueVector from, ValueVector to, int count) {
        int[] ints = ((IntVector) from).values();
        long[] longs = ((LongVector) to).values();
        for (int i = 0; i < count; i++) {
            longs[i] = ints[i];
        }
    }

    static FormatException doesNotFit(Object value, Primitive type) {
        return UnsupportedException.schemaMismatch("the value " + value + " does not fit " + type.describe());
    }
}
