package io.flinkdelta.common.vector;

import io.flinkdelta.common.types.ColumnType.Struct;
import org.apache.flink.annotation.Internal;

/**
 * A vector of structs, with a child vector for each field. A field is null wherever its struct is null, so a nested
 * field can be projected by taking its vector.
 */
@Internal
public final class StructVector extends GroupVector {
    public StructVector(Struct type) {
        super(type);
    }

    @Override
    void compactValues(int[] positions, int count) {
        for (Vector child : children) {
            child.compact(positions, count);
        }
    }
}
