package io.flinkdelta.common.vector;

import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.variant.BinaryVariant;
import org.apache.flink.types.variant.Variant;

/**
 * A vector of whole Variant values. They are objects, because Flink's {@link BinaryVariant} needs arrays of its own.
 */
@Internal
public final class VariantVector extends Vector {
    private Variant[] values = new Variant[1];
    private long copied;

    public Variant get(int index) {
        return values[index];
    }

    /** Releases the previous batch's values. */
    public void clear() {
        Arrays.fill(values, null);
    }

    public void set(int slot, BinaryVariant value) {
        if (values.length <= slot) {
            values = Arrays.copyOf(values, grown(values.length, slot + 1));
        }
        values[slot] = value;
        copied += (long) value.getValue().length + value.getMetadata().length;
    }

    @Override
    public long takeCopiedBytes() {
        long taken = copied;
        copied = 0;
        return taken;
    }

    @Override
    void compactValues(int[] positions, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = values[positions[i]];
        }
    }
}
