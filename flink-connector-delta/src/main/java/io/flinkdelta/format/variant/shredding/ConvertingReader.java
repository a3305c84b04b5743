package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.convert.VariantConverter;

/** A reader that passes the values to a {@link VariantConverter} one at a time. */
abstract class ConvertingReader implements PathReader {
    final BatchCursor cursor;
    final VariantConverter converter;

    ConvertingReader(BatchCursor cursor, VariantConverter converter) {
        this.cursor = cursor;
        this.converter = converter;
    }

    /**
     * Finds a slot's value, as a rule by moving the cursor to it, or returns false if the slot has none. It must not
     * decode a column, or a damaged page would be reported as one bad row.
     */
    abstract boolean find(int slot);

    @Override
    public void fill(SlotMapping mapping, Vector into) {
        converter.begin(into);
        converter.reserve(mapping.size());
        convertAll(mapping);
        converter.end();
    }

    /** Writes the value that {@link #find} has found. */
    void set(int slot, int output) {
        converter.set(output, cursor.value);
    }

    final void convertAll(SlotMapping mapping) {
        for (int output = 0; output < mapping.size(); output++) {
            convert(mapping.slot(output), output);
        }
    }

    final void convert(int slot, int output) {
        cursor.moveTo(slot);
        try {
            if (slot != SlotMapping.NONE && find(slot)) {
                set(slot, output);
                return;
            }
        } catch (FormatException e) {
            cursor.report(e);
        } catch (LimitException e) {
            cursor.report(e);
        }
        converter.setNull(output);
    }
}
