package io.flinkdelta.common.vector;

import io.flinkdelta.common.types.Constant;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/** A vector of values of up to 32 bits. */
@Internal
public final class IntVector extends ValueVector {
    private int[] values = new int[1];

    public int get(int index) {
        return values[index & indexMask];
    }

    /** For bulk access. {@link #reserve} may replace the array. */
    public int[] values() {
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
        int[] entries = ((IntVector) dictionary).values;
        for (int i = 0; i < count; i++) {
            values[offset + i] = entries[ids[i]];
        }
    }

    @Override
    public void spreadToSlots(int count, boolean[] nulls, int size) {
        reserve(size);
        spreadToSlots(values, count, nulls, size);
    }

    static void spreadToSlots(int[] values, int count, boolean[] nulls, int size) {
        for (int slot = size - 1, last = count - 1; last >= 0 && last < slot; slot--) {
            values[slot] = values[last];
            last -= nulls[slot] ? 0 : 1;
        }
    }

    @Override
    public void compactValues(int[] positions, int count) {
        compact(values, positions, count);
    }

    static void compact(int[] values, int[] positions, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = values[positions[i]];
        }
    }

    @Override
    void setFirst(Constant constant) {
        values[0] = ((Constant.OfInt) constant).value();
    }
}
