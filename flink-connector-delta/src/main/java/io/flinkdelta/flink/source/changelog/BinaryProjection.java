package io.flinkdelta.flink.source.changelog;

import java.util.List;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;

/** Projects some fields of a row, such as its key, into Flink's binary form. Owned by one thread. */
final class BinaryProjection {
    private final RowData.FieldGetter[] getters;
    private final RowDataSerializer serializer;
    private final GenericRowData key;

    /** {@code fields} has the types of all the row's fields, and {@code positions} selects the ones to project. */
    BinaryProjection(List<LogicalType> fields, List<Integer> positions) {
        getters = positions.stream()
                .map(position -> RowData.createFieldGetter(fields.get(position), position))
                .toArray(RowData.FieldGetter[]::new);
        serializer = new RowDataSerializer(positions.stream().map(fields::get).toArray(LogicalType[]::new));
        key = new GenericRowData(getters.length);
    }

    /** The result is valid until the next call. */
    BinaryRowData project(RowData row) {
        for (int i = 0; i < getters.length; i++) {
            key.setField(i, getters[i].getFieldOrNull(row));
        }
        return serializer.toBinaryRow(key);
    }
}
