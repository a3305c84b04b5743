package io.flinkdelta.common.vector;

import io.flinkdelta.common.types.Constant;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/** A vector of 64-bit values. */
@Internal
public final class LongVector extends ValueVector {
    private long[] values = new long[1];

    public long get(int index) {
        return values[index & indexMask];
    }

    /** For bulk access. {@link #reserve} may replace the array. */
    public long[] values() {
        return values;
    }

    @Override
    public void reserve(int capacity) {
        if (values.length < capacity) {
            values = Arrays.copyOf(values, grown(values.length, capacity));
        }
    }

    @Override
    public void gather(ValueVector dictionary, int[] ids, int offset, int count) {
        long[] entries = ((LongVector) dictionary).values;
        for (int i = 0; i < count; i++) {
            values[offset + i] = entries[ids[i]];
        }
    }

    @Override
    public void spreadToSlots(int count, boolean[] nulls, int size) {
        reserve(size);
        for (int slot = size - 1, last = count - 1; last >= 0 && last < slot; slot--) {
            values[slot] = values[last];
            last -= nulls[slot] ? 0 : 1;
        }
    }

    @Override
    public void compactValues(int[] positions, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = values[positions[i]];
        }
    }

    @Override
    void setFirst(Constant constant) {
        values[0] = ((Constant.OfLong) constant).value();
    }
}
