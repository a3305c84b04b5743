package io.flinkdelta.vector;

import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.MapOf;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import org.apache.flink.annotation.Internal;

/**
 * The values of one column for a batch of rows. A vector is filled by one thread, handed to
 * another, and reused once that one is done with it.
 */
@Internal
public abstract sealed class Vector permits ValueVector, GroupVector {
    private boolean[] nulls = new boolean[1];
    private boolean hasNulls;

    /** Zero in a constant vector, where every index leads to slot 0; otherwise all ones. */
    int indexMask = -1;

    public static Vector of(ColumnType type) {
        if (type instanceof Struct struct) {
            return new StructVector(struct);
        } else if (type instanceof ListOf list) {
            return new ListVector(list);
        } else if (type instanceof MapOf map) {
            return new MapVector(map);
        }
        return ValueVector.of((Primitive) type);
    }

    public final boolean isNull(int index) {
        return hasNulls && nulls[index & indexMask];
    }

    /** False only when no slot is null. */
    public final boolean mayHaveNulls() {
        return hasNulls;
    }

    /** Makes every slot null, however many are read. */
    public void setAllNull() {
        indexMask = 0;
        hasNulls = true;
        nulls[0] = true;
    }

    /** Declares that each slot has a value of its own, and that none is null. */
    public final void setNoNulls() {
        indexMask = -1;
        hasNulls = false;
    }

    /** Returns the null flags, of which the caller must write the first {@code size}. */
    public final boolean[] writeNulls(int size) {
        if (nulls.length < size) {
            nulls = new boolean[grown(nulls.length, size)];
        }
        indexMask = -1;
        hasNulls = true;
        return nulls;
    }

    static int grown(int capacity, int needed) {
        // An overflow of the doubling is negative, and loses to what is needed.
        return Math.max(needed, 2 * capacity);
    }
}
