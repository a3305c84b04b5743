package io.flinkdelta.delta.scan.read;

import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Selects the rows of a file that are read, according to its deletion vectors. */
record RowMask(DeletionBitmap rows, boolean keepsListedRows) {
    /** Returns null if every row is read. */
    static @Nullable RowMask load(DeltaTable table, ScanFile file) throws IOException {
        DeletionBitmap without =
                file.deletionVector() == null ? null : DeletionBitmap.load(table, file, file.deletionVector());
        if (file.onlyRowsIn() == null) {
            return without == null ? null : new RowMask(without, false);
        }
        DeletionBitmap within = DeletionBitmap.load(table, file, file.onlyRowsIn());
        if (without != null) {
            within.subtract(without);
        }
        return new RowMask(within, true);
    }

    boolean isEmpty() {
        return keepsListedRows && rows.isEmpty();
    }

    /**
     * Writes the positions of the selected rows among the {@code count} rows from {@code first} on, and returns their
     * number.
     */
    int select(long first, int count, int[] positions) {
        return keepsListedRows ? rows.selectDeleted(first, count, positions) : rows.selectLive(first, count, positions);
    }
}
