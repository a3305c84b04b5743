package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.vector.Vector;
import org.apache.flink.annotation.Internal;

/**
 * A Parquet group at or below a Variant. Its methods work once a column below it has been decoded for the current
 * batch.
 */
@Internal
public interface ColumnGroup {
    /** Returns the number of slots: one for each row, or for each element of the nearest enclosing array. */
    int size();

    /** Returns a vector without values. It has the group's nulls and, for a list, its offsets. */
    Vector structure();

    /** Writes the nulls and offsets to the caller's vector. */
    void writeStructure(Vector into);

    /** Returns the slot of the whole Variant that contains this slot. */
    int variantOf(int slot);

    /** Returns the index in the file of the row that contains this slot. */
    long rowOf(int slot);
}
