package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.vector.Vector;
import org.apache.flink.annotation.Internal;

/** A Parquet group at or below a Variant. It can answer once a column below it was decoded for the batch. */
@Internal
public interface ColumnGroup {
    /** How many slots it has: one for each row, or for each element of the nearest array around it. */
    int size();

    /** A vector without values, that has its nulls and, if it is a list, its offsets. */
    Vector structure();

    /** Writes the same to the caller's own vector. */
    void writeStructure(Vector into);

    /** The slot of the Variant that a slot is part of. */
    int variantOf(int slot);

    /** The index in the file of the row that a slot is part of. */
    long rowOf(int slot);
}
