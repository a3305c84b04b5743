package io.flinkdelta.common.vector;

import io.flinkdelta.common.types.ColumnType;
import org.apache.flink.annotation.Internal;

/** A vector whose values lie in child vectors. */
@Internal
public abstract sealed class GroupVector extends Vector permits StructVector, RepeatedVector {
    final Vector[] children;

    GroupVector(ColumnType type) {
        children =
                type.children().stream().map(child -> Vector.of(child.type())).toArray(Vector[]::new);
    }

    /** Returns a struct's field, an array's elements (position 0), or a map's keys (0) or values (1). */
    public final Vector child(int position) {
        return children[position];
    }

    public final int childCount() {
        return children.length;
    }

    @Override
    public final long takeCopiedBytes() {
        long bytes = 0;
        for (Vector child : children) {
            bytes += child.takeCopiedBytes();
        }
        return bytes;
    }

    @Override
    public final void setAllNull() {
        super.setAllNull();
        for (Vector child : children) {
            child.setAllNull();
        }
    }
}
