package io.flinkdelta.parquet;

import io.flinkdelta.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Fills the vector of one requested field from one file. */
interface ColumnReader {

    /** For a field that the file lacks. */
    ColumnReader ABSENT = new ColumnReader() {
        @Override
        public void read(int rows, Vector into) {
            into.setAllNull();
        }

        @Override
        public @Nullable Levels levels() {
            return null;
        }

        @Override
        public boolean wrote(int slots) {
            return true;
        }
    };

    /** Reads the field's values in the next rows of the row group. */
    void read(int rows, Vector into);

    /** The last batch's levels of some leaf at or below the field; null if it reads no leaf. */
    @Nullable Levels levels();

    /** Whether the last batch had this many slots. Only damage makes siblings disagree. */
    boolean wrote(int slots);
}
