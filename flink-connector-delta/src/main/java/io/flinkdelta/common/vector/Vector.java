package io.flinkdelta.common.vector;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.TypeKind;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/**
 * The values of one column for a batch of rows. The fetching thread fills a vector, the task thread reads it, and then
 * it is reused.
 */
@Internal
public abstract sealed class Vector permits ValueVector, GroupVector, VariantVector {
    private boolean[] nulls = new boolean[1];
    private boolean hasNulls;

    /** Every index is ANDed with this mask. It is zero in a constant vector, so that each index selects slot 0. */
    int indexMask = -1;

    public static Vector of(ColumnType type) {
        if (type instanceof Struct struct) {
            return new StructVector(struct);
        } else if (type instanceof ArrayOf list) {
            return new ListVector(list);
        } else if (type instanceof MapOf map) {
            return new MapVector(map);
        } else if (type instanceof VariantProjection projection) {
            return of(projection.type());
        } else if (type.is(TypeKind.VARIANT)) {
            return new VariantVector();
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

    /** Makes this a constant vector of nulls. */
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
            nulls = Arrays.copyOf(nulls, grown(nulls.length, size));
        }
        indexMask = -1;
        hasNulls = true;
        return nulls;
    }

    /** Returns the current null flags of the first {@code size} slots, for the caller to change. */
    public final boolean[] editNulls(int size) {
        boolean isUniform = !hasNulls || indexMask == 0;
        boolean isFirstNull = isNull(0);
        boolean[] flags = writeNulls(size);
        if (isUniform) {
            Arrays.fill(flags, 0, size, isFirstNull);
        }
        return flags;
    }

    /** Copies the null flags of another vector's first slots. */
    public final void copyNulls(Vector from, int size) {
        if (from.hasNulls) {
            boolean[] flags = writeNulls(size);
            for (int i = 0; i < size; i++) {
                flags[i] = from.isNull(i);
            }
        } else {
            setNoNulls();
        }
    }

    /** Keeps only the slots at the given ascending positions, and moves them to the front. */
    public final void compact(int[] positions, int count) {
        if (indexMask == 0) {
            return;
        }
        compactValues(positions, count);
        for (int i = 0; hasNulls && i < count; i++) {
            nulls[i] = nulls[positions[i]];
        }
    }

    /** Like {@link #compact}, but does not move the null flags. */
    abstract void compactValues(int[] positions, int count);

    /**
     * Returns how many bytes of variable-length values were copied into this vector and its children since the last
     * call.
     */
    public long takeCopiedBytes() {
        return 0;
    }

    static int grown(int capacity, int needed) {
        // If the doubling overflows, it is negative, and the needed size wins.
        return Math.max(needed, 2 * capacity);
    }
}
