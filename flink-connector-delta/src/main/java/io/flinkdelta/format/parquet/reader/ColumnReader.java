package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.pruning.BoundsSource;
import java.util.List;

/** Fills the vector of one requested field from one file. */
interface ColumnReader {

    /** Reads a field that the file lacks, as nulls. */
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

    /** Returns the source of bounds for the nested field at a path of positions. */
    BoundsSource boundsSource(List<Integer> path, ParquetFile file);

    /** Returns the last batch's levels of any leaf at or below the field. {@link #ABSENT} has none. */
    Levels levels();

    /** Whether the last batch had this many slots. Sibling fields disagree only in a damaged file. */
    boolean hasSlotCount(int slots);
}
