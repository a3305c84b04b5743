package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.vector.Vector;

/** Reads the values at one path of a Variant from one file into a vector. */
interface PathReader {
    /** Reads a path that no row of the file can have. */
    PathReader MISSING = new PathReader() {
        @Override
        public void load(Vector into) {}

        @Override
        public void fill(SlotMapping mapping, Vector into) {
            into.setAllNull();
        }
    };

    /**
     * Decodes the columns that every batch needs. Except in {@link #MISSING}, that is at least one column, so the
     * groups above it then know their structure.
     */
    void load(Vector into);

    void fill(SlotMapping mapping, Vector into);
}
