package io.flinkdelta.common.vector;

import io.flinkdelta.common.types.ColumnType;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.ArrayData;

/** A vector of arrays or maps. Each slot is a range of entries in the child vectors. */
@Internal
public abstract sealed class RepeatedVector extends GroupVector permits ListVector, MapVector {
    private int[] offsets = new int[2];

    RepeatedVector(ColumnType type) {
        super(type);
    }

    public final int start(int index) {
        return offsets[index];
    }

    public final int end(int index) {
        return offsets[index + 1];
    }

    /** Returns the offsets, of which the caller must write the first {@code size + 1}. */
    public final int[] writeOffsets(int size) {
        if (offsets.length <= size) {
            offsets = Arrays.copyOf(offsets, grown(offsets.length, size + 1));
        }
        return offsets;
    }

    final ArrayData entries(int child, int index) {
        return new ArrayView(children[child], start(index), end(index));
    }

    @Override
    final void compactValues(int[] positions, int count) {
        IntStream.Builder kept = IntStream.builder();
        int total = 0;
        for (int i = 0; i < count; i++) {
            int start = start(positions[i]);
            int end = isNull(positions[i]) ? start : end(positions[i]);
            offsets[i] = total;
            for (int entry = start; entry < end; entry++, total++) {
                kept.add(entry);
            }
        }
        offsets[count] = total;
        int[] entries = kept.build().toArray();
        for (Vector child : children) {
            child.compact(entries, total);
        }
    }
}
