package io.flinkdelta.shredding;

import io.flinkdelta.convert.Target;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.LimitException;
import io.flinkdelta.vector.Vector;

/** A route that hands one value after another to a {@link Target}. */
abstract class ValueRoute implements Route {
    final Cursor cursor;
    final Target target;

    ValueRoute(Cursor cursor, Target target) {
        this.cursor = cursor;
        this.target = target;
    }

    /**
     * Moves the cursor's value to that of a slot, or returns false if there is none. It must not decode a
     * column, or a damaged page would pass for the fault of one row.
     */
    abstract boolean find(int slot);

    @Override
    public void fill(Picks picks, Vector into) {
        target.begin(into);
        target.reserve(picks.size());
        convertAll(picks);
        target.end();
    }

    final void convertAll(Picks picks) {
        for (int output = 0; output < picks.size(); output++) {
            convert(picks.slot(output), output);
        }
    }

    final void convert(int slot, int output) {
        cursor.moveTo(slot);
        try {
            if (slot != Picks.NONE && find(slot)) {
                target.set(output, cursor.value);
                return;
            }
        } catch (FormatException e) {
            cursor.report(e);
        } catch (LimitException e) {
            cursor.report(e);
        }
        target.setNull(output);
    }
}
