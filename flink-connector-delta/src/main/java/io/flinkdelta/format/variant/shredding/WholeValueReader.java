package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.convert.VariantConverter;
import io.flinkdelta.format.variant.convert.WholeVariantConverter;
import java.util.List;

/** Reads a value that is needed whole. A shredded object or array is rebuilt, and any other value is used as it is. */
final class WholeValueReader extends ConvertingReader {
    private final ShreddedNode node;
    private final List<LeafColumn> columns;
    private final VariantRebuilder rebuilder;

    WholeValueReader(ShreddedNode node, BatchCursor cursor, VariantConverter converter) {
        super(cursor, converter);
        this.node = node;
        columns = node.columns().toList();
        columns.forEach(LeafColumn::open);
        rebuilder = new VariantRebuilder(node, cursor.keys);
    }

    @Override
    public void load(Vector into) {
        columns.forEach(LeafColumn::values);
        cursor.loadMetadata();
        rebuilder.startBatch();
    }

    @Override
    boolean find(int slot) {
        if (!rebuilder.isPresent(slot)
                && (node.isField() || node.group().structure().isNull(slot))) {
            return false;
        }
        cursor.findMetadata();
        return true;
    }

    @Override
    void set(int slot, int output) {
        if (converter instanceof WholeVariantConverter whole) {
            whole.set(output, rebuilder.rebuildForFlink(slot));
        } else {
            rebuilder.rebuild(slot, cursor.value);
            super.set(slot, output);
        }
    }
}
