package io.flinkdelta.vector;

import io.flinkdelta.model.ColumnType.ListOf;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.ArrayData;

/** Arrays. */
@Internal
public final class ListVector extends RepeatedVector {
    ListVector(ListOf type) {
        super(type);
    }

    ArrayData get(int index) {
        return entries(0, index);
    }
}
