package io.flinkdelta.common.vector;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;

/** A map of two arrays. */
@Internal
public record MapView(ArrayData keyArray, ArrayData valueArray) implements MapData {
    @Override
    public int size() {
        return keyArray.size();
    }
}
