package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.vector.RepeatedVector;
import io.flinkdelta.common.vector.Vector;

/**
 * Reads a path step such as {@code [0]} in a shredded array. The rest of the path is read from that element of each
 * array.
 */
final class ArrayIndexReader implements PathReader {
    private final ColumnGroup list;
    private final int index;
    private final PathReader rest;
    private final SlotMapping elements = new SlotMapping();

    ArrayIndexReader(ColumnGroup list, int index, PathReader rest) {
        this.list = list;
        this.index = index;
        this.rest = rest;
    }

    @Override
    public void load(Vector into) {
        rest.load(into);
    }

    @Override
    public void fill(SlotMapping mapping, Vector into) {
        RepeatedVector stored = (RepeatedVector) list.structure();
        elements.clear();
        for (int output = 0; output < mapping.size(); output++) {
            int slot = mapping.slot(output);
            boolean exists = slot != SlotMapping.NONE && index < stored.end(slot) - stored.start(slot);
            elements.add(exists ? stored.start(slot) + index : SlotMapping.NONE);
        }
        rest.fill(elements, into);
    }
}
