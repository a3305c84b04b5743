package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.vector.RepeatedVector;
import io.flinkdelta.common.vector.Vector;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** One leaf's repetition and definition levels for a batch, and the nesting that they describe. */
final class Levels {
    private final boolean repeated;

    /** The definition level of an entry that has a value. */
    private final int valueLevel;

    private int[] keptSlots = new int[0];
    int[] definitions = new int[0];

    /** All zero when the leaf has no repeated field above it. */
    int[] repetitions = new int[0];

    /** The number of entries in the batch. */
    int size;

    /** The number of entries that have a value. */
    int values;

    Levels(boolean repeated, int valueLevel) {
        this.repeated = repeated;
        this.valueLevel = valueLevel;
    }

    /** Whether the batch has no nulls and no lists, so that each row is exactly one value. */
    boolean isValuePerRow() {
        return !repeated && values == size;
    }

    void reserve(int capacity) {
        if (definitions.length < capacity) {
            definitions = Arrays.copyOf(definitions, Math.max(capacity, 2 * definitions.length));
            repetitions = Arrays.copyOf(repetitions, definitions.length);
        }
    }

    /**
     * Sets the nulls of a field's vector, and returns how many slots it has.
     *
     * @param present the definition level from which the field is not null
     */
    int writeNulls(Vector into, SlotLevels slots, int present) {
        if (isValuePerRow()) {
            into.setNoNulls();
            return size;
        }
        boolean[] nulls = into.writeNulls(size);
        boolean any = false;
        int count = 0;
        for (int i = 0; i < size; i++) {
            if (slots.startsSlot(definitions[i], repetitions[i])) {
                boolean isNull = definitions[i] < present;
                nulls[count++] = isNull;
                any |= isNull;
            }
        }
        if (!any) {
            into.setNoNulls();
        }
        return count;
    }

    /**
     * Keeps only the entries of the given ascending rows. It passes the slots that those rows have in a field to the
     * callback.
     */
    void retainRows(int[] rows, int count, SlotLevels slots, ObjIntConsumer<int[]> keepSlots) {
        if (isValuePerRow()) {
            size = count;
            values = count;
            keepSlots.accept(rows, count);
            return;
        }
        keptSlots = keptSlots.length < size ? new int[definitions.length] : keptSlots;
        int entries = size;
        int kept = 0;
        size = 0;
        values = 0;
        for (int i = 0, row = -1, next = 0, slot = 0; i < entries; i++) {
            int definition = definitions[i];
            int repetition = repetitions[i];
            row += repetition == 0 ? 1 : 0;
            next += next < count && rows[next] < row ? 1 : 0;
            int begun = slots.startsSlot(definition, repetition) ? 1 : 0;
            if (next < count && rows[next] == row) {
                definitions[size] = definition;
                repetitions[size++] = repetition;
                values += definition == valueLevel ? 1 : 0;
                keptSlots[kept] = slot;
                kept += begun;
            }
            slot += begun;
        }
        keepSlots.accept(keptSlots, kept);
    }

    /** How many slots a field has. */
    int count(SlotLevels slots) {
        int count = 0;
        for (int i = 0; i < size; i++) {
            count += slots.startsSlot(definitions[i], repetitions[i]) ? 1 : 0;
        }
        return count;
    }

    /** For each slot of the inner field, writes the slot of the outer field that contains it. */
    void writeParentSlots(int[] owners, SlotLevels inner, SlotLevels outer) {
        int count = 0;
        int owner = -1;
        for (int i = 0; i < size; i++) {
            owner += outer.startsSlot(definitions[i], repetitions[i]) ? 1 : 0;
            if (inner.startsSlot(definitions[i], repetitions[i])) {
                owners[count++] = owner;
            }
        }
    }

    /** Sets where each slot's elements begin, and returns how many elements there are in all. */
    int writeOffsets(RepeatedVector into, SlotLevels slots, SlotLevels elements) {
        int[] offsets = into.writeOffsets(size);
        int count = 0;
        int total = 0;
        for (int i = 0; i < size; i++) {
            if (slots.startsSlot(definitions[i], repetitions[i])) {
                offsets[count++] = total;
            }
            total += elements.startsSlot(definitions[i], repetitions[i]) ? 1 : 0;
        }
        offsets[count] = total;
        return total;
    }
}
