package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.ValueType;
import io.flinkdelta.format.variant.convert.UndeclaredKeys;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Fields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a ROW of a lossless view from a shredded object, and reports the keys that the ROW lacks, shredded or not. */
final class UndeclaredKeysReader implements PathReader {
    private final PathReader row;
    private final ColumnGroup object;
    private final @Nullable LeafColumn unshredded;
    private final UndeclaredKeys undeclared;
    private final BatchCursor cursor;
    private final List<LeafColumn> columns = new ArrayList<>();
    private final Map<String, VariantRebuilder> undeclaredFields = new LinkedHashMap<>();

    UndeclaredKeysReader(
            PathReader row, ShreddedNode node, Fields shredded, UndeclaredKeys undeclared, BatchCursor cursor) {
        this.row = row;
        this.undeclared = undeclared;
        this.cursor = cursor;
        object = shredded.group();
        unshredded = node.value();
        shredded.byName().forEach((name, field) -> {
            if (undeclared.contains(name)) {
                field.columns().forEach(columns::add);
                undeclaredFields.put(name, new VariantRebuilder(field, cursor.keys));
            }
        });
        columns.forEach(LeafColumn::open);
    }

    @Override
    public void load(Vector into) {
        row.load(into);
        columns.forEach(LeafColumn::values);
        undeclaredFields.values().forEach(VariantRebuilder::startBatch);
    }

    @Override
    public void fill(SlotMapping mapping, Vector into) {
        row.fill(mapping, into);
        BytesVector encoded = unshredded == null || unshredded.isAllNull() ? null : (BytesVector) unshredded.values();
        if (encoded == null && undeclaredFields.isEmpty()) {
            return;
        }
        cursor.loadMetadata();
        for (int output = 0; output < mapping.size(); output++) {
            int slot = mapping.slot(output);
            if (slot != SlotMapping.NONE && !object.structure().isNull(slot)) {
                check(encoded, slot);
            }
        }
    }

    private void check(@Nullable BytesVector encoded, int slot) {
        cursor.moveTo(slot);
        try {
            if (encoded != null && cursor.decode(encoded) && cursor.value.type() == ValueType.OBJECT) {
                undeclared.reportAll(cursor.value);
            }
            undeclaredFields.forEach((name, field) -> undeclared.report(name, field.typeAt(slot)));
        } catch (FormatException e) {
            cursor.report(e);
        }
    }
}
