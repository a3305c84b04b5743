package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.vector.RepeatedVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.EntryCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;

/** The base of the ARRAY and MAP converters. Each slot is a range of entries in the child vectors. */
abstract class RepeatedConverter extends VariantConverter {
    private final ValueType takes;
    private final VariantConverter[] children;
    private int[] offsets = new int[0];

    RepeatedConverter(Context context, ValueType takes, VariantConverter... children) {
        super(context);
        this.takes = takes;
        this.children = children;
    }

    abstract void setEntry(int at, EntryCursor entry);

    final VariantConverter child(int position) {
        return children[position];
    }

    @Override
    public final void begin(Vector into) {
        super.begin(into);
        for (int i = 0; i < children.length; i++) {
            children[i].begin(((RepeatedVector) into).child(i));
        }
    }

    @Override
    public final void reserve(int size) {
        super.reserve(size);
        offsets = ((RepeatedVector) vector()).writeOffsets(size);
    }

    @Override
    final boolean convert(int slot, ValueCursor value) {
        if (value.type() != takes) {
            return false;
        }
        int at = offsets[slot];
        for (VariantConverter child : children) {
            child.reserve(Math.addExact(at, value.size()));
        }
        for (EntryCursor entries = value.entries(); entries.next(); at++) {
            setEntry(at, entries);
        }
        offsets[slot + 1] = at;
        return true;
    }

    @Override
    public final void setNull(int slot) {
        super.setNull(slot);
        offsets[slot + 1] = offsets[slot];
    }

    @Override
    public final void end() {
        super.end();
        for (VariantConverter child : children) {
            child.end();
        }
    }
}
