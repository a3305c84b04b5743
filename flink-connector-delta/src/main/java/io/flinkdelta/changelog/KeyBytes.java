package io.flinkdelta.changelog;

import java.util.List;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;

/** Gives a row's key in Flink's binary form. Owned by one thread. */
final class KeyBytes {
    private final RowData.FieldGetter[] getters;
    private final RowDataSerializer serializer;
    private final GenericRowData key;

    KeyBytes(Layout layout) {
        List<Integer> positions = layout.key();
        RowData.FieldGetter[] all = layout.getters();
        getters = positions.stream().map(position -> all[position]).toArray(RowData.FieldGetter[]::new);
        serializer = new RowDataSerializer(
                positions.stream().map(layout.fields()::get).toArray(LogicalType[]::new));
        key = new GenericRowData(getters.length);
    }

    /** It is valid until the next call. */
    BinaryRowData of(RowData row) {
        for (int i = 0; i < getters.length; i++) {
            key.setField(i, getters[i].getFieldOrNull(row));
        }
        return serializer.toBinaryRow(key);
    }
}
