package io.flinkdelta.common.vector;

import io.flinkdelta.common.types.ColumnType.ArrayOf;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.ArrayData;

/** A vector of arrays. */
@Internal
public final class ListVector extends RepeatedVector {
    ListVector(ArrayOf type) {
        super(type);
    }

    ArrayData get(int index) {
        return entries(0, index);
    }
}
