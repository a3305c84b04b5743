package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.ValueType;

/**
 * Reads a ROW from a shredded object, or an ARRAY from a shredded array. The result is NULL wherever
 * {@code typed_value} is null.
 */
abstract class ShreddedContainerReader implements PathReader {
    private final ShreddedNode node;
    private final ColumnType type;
    private final String path;
    private final BatchCursor cursor;

    ShreddedContainerReader(ShreddedNode node, ColumnType type, String path, BatchCursor cursor) {
        if (node.value() != null) {
            node.value().open();
        }
        this.node = node;
        this.type = type;
        this.path = path;
        this.cursor = cursor;
    }

    /** Writes the group's nulls to the output slots that they map to. */
    static void mapNulls(ColumnGroup group, SlotMapping mapping, Vector into) {
        Vector shape = group.structure();
        boolean[] nulls = into.writeNulls(mapping.size());
        for (int output = 0; output < mapping.size(); output++) {
            int slot = mapping.slot(output);
            nulls[output] = slot == SlotMapping.NONE || shape.isNull(slot);
        }
    }

    /** Reports the slots that are NULL because {@code value} holds something of another kind. */
    final void reportMismatches(SlotMapping mapping, Vector filled) {
        LeafColumn fallback = node.value();
        if (fallback == null || !filled.mayHaveNulls()) {
            return;
        }
        BytesVector encoded = null;
        for (int output = 0; output < mapping.size(); output++) {
            int slot = mapping.slot(output);
            if (!filled.isNull(output)
                    || slot == SlotMapping.NONE
                    || node.group().structure().isNull(slot)) {
                continue;
            }
            if (encoded == null) {
                encoded = (BytesVector) fallback.values();
                cursor.loadMetadata();
            }
            check(encoded, slot);
        }
    }

    private void check(BytesVector encoded, int slot) {
        cursor.moveTo(slot);
        try {
            ValueType found = cursor.decode(encoded) ? cursor.value.type() : ValueType.NULL;
            if (found == (type instanceof Struct ? ValueType.OBJECT : ValueType.ARRAY)) {
                throw new FormatException("an object or an array was left out of the columns that shred it");
            } else if (found != ValueType.NULL) {
                cursor.report(path, type, cursor.value);
            }
        } catch (FormatException e) {
            cursor.report(e);
        }
    }
}
