package io.flinkdelta.format.variant.shredding;

import java.util.Arrays;

/** Maps each slot of an output vector to the slot of the stored columns that it comes from. */
final class SlotMapping {
    /** The output slot is NULL. */
    static final int NONE = -1;

    private int[] slots = new int[0];
    private boolean isAll;
    private int size;

    /** Maps each slot to itself. */
    void setAll(int count) {
        isAll = true;
        size = count;
    }

    void clear() {
        isAll = false;
        size = 0;
    }

    void add(int slot) {
        if (size == slots.length) {
            slots = Arrays.copyOf(slots, Math.max(16, 2 * size));
        }
        slots[size++] = slot;
    }

    boolean isAll() {
        return isAll;
    }

    int size() {
        return size;
    }

    int slot(int output) {
        return isAll ? output : slots[output];
    }
}
