package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.pruning.BoundsSource;
import java.util.List;

/** Fills the vector of one requested field from one file. */
interface ColumnReader {

    /** For a field that the file lacks. */
    ColumnReader ABSENT = new ColumnReader() {
        @Override
        public void read(Vector into) {
            into.setAllNull();
        }

        @Override
        public BoundsSource boundsSource(List<Integer> path, ParquetFile file) {
            return BoundsSource.ABSENT;
        }

        @Override
        public Levels levels() {
            throw new IllegalStateException("An absent field has no levels");
        }

        @Override
        public boolean hasSlotCount(int slots) {
            return true;
        }
    };

    /** Reads the field's values in the batch's rows. */
    void read(Vector into);

    /** For the field at a path of positions through structs. */
    BoundsSource boundsSource(List<Integer> path, ParquetFile file);

    /** The last batch's levels of some leaf at or below the field. {@link #ABSENT} has none. */
    Levels levels();

    /** Whether the last batch had this many slots. Only damage makes siblings disagree. */
    boolean hasSlotCount(int slots);
}
