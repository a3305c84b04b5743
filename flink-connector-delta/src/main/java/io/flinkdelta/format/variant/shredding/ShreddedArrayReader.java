package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.vector.ListVector;
import io.flinkdelta.common.vector.RepeatedVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Elements;

/** Reads an ARRAY from a shredded array. */
final class ShreddedArrayReader extends ShreddedContainerReader {
    private final Elements shredded;
    private final PathReader element;
    private final SlotMapping elementMapping = new SlotMapping();

    ShreddedArrayReader(
            ShreddedNode node, Elements shredded, ArrayOf type, PathReader element, String path, BatchCursor cursor) {
        super(node, type, path, cursor);
        this.shredded = shredded;
        this.element = element;
    }

    @Override
    public void load(Vector into) {
        element.load(((ListVector) into).child(0));
    }

    @Override
    public void fill(SlotMapping mapping, Vector into) {
        if (mapping.isAll()) {
            shredded.list().writeStructure(into);
            elementMapping.setAll(shredded.element().group().size());
        } else {
            mapNulls(shredded.list(), mapping, into);
            mapElements(mapping, ((ListVector) into).writeOffsets(mapping.size()));
        }
        reportMismatches(mapping, into);
        element.fill(elementMapping, ((ListVector) into).child(0));
    }

    private void mapElements(SlotMapping mapping, int[] offsets) {
        RepeatedVector stored = (RepeatedVector) shredded.list().structure();
        elementMapping.clear();
        for (int output = 0; output < mapping.size(); output++) {
            int slot = mapping.slot(output);
            if (slot != SlotMapping.NONE) {
                for (int at = stored.start(slot); at < stored.end(slot); at++) {
                    elementMapping.add(at);
                }
            }
            offsets[output + 1] = elementMapping.size();
        }
    }
}
