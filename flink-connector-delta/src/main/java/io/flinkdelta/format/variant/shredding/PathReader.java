package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.vector.Vector;

/** Brings the values at one path of a view from one file into a vector. */
interface PathReader {
    /** For a path that no row of the file can have. */
    PathReader MISSING = new PathReader() {
        @Override
        public void load(Vector into) {}

        @Override
        public void fill(SlotMapping mapping, Vector into) {
            into.setAllNull();
        }
    };

    /**
     * Decodes the columns that it needs for any batch. Except for {@link #MISSING} that is at least one,
     * so the groups above it can then tell their shape.
     */
    void load(Vector into);

    void fill(SlotMapping mapping, Vector into);
}
