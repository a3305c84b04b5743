package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a ROW from a shredded object. Each field has its own reader. */
final class ShreddedObjectReader extends ShreddedContainerReader {
    private final ColumnGroup object;
    private final List<PathReader> fields;

    /** If no declared field is shredded, this column is decoded just to find where the object is null. */
    private final @Nullable LeafColumn nullIndicator;

    ShreddedObjectReader(
            ShreddedNode node, Fields shredded, Struct type, List<PathReader> fields, String path, BatchCursor cursor) {
        super(node, type, path, cursor);
        this.object = shredded.group();
        this.fields = fields;
        boolean readsBelow = type.fields().stream().map(Field::name).anyMatch(shredded.byName()::containsKey);
        nullIndicator = readsBelow ? null : shredded.columns().findFirst().orElseThrow();
        if (nullIndicator != null) {
            nullIndicator.open();
        }
    }

    @Override
    public void load(Vector into) {
        for (int i = 0; i < fields.size(); i++) {
            fields.get(i).load(((StructVector) into).child(i));
        }
        if (nullIndicator != null) {
            nullIndicator.values();
        }
    }

    @Override
    public void fill(SlotMapping mapping, Vector into) {
        if (mapping.isAll()) {
            object.writeStructure(into);
        } else {
            mapNulls(object, mapping, into);
        }
        reportMismatches(mapping, into);
        for (int i = 0; i < fields.size(); i++) {
            fields.get(i).fill(mapping, ((StructVector) into).child(i));
        }
    }
}
