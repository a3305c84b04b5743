package io.flinkdelta.read;

import io.flinkdelta.split.DataFile;
import io.flinkdelta.storage.DeltaTable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a file that its deletion vectors leave to be read. */
record RowMask(DeletedRows rows, boolean keepsThose) {
    /** Returns null if every row is read. */
    static @Nullable RowMask load(DeltaTable table, DataFile file) throws IOException {
        DeletedRows without =
                file.deletionVector() == null ? null : DeletedRows.load(table, file, file.deletionVector());
        if (file.within() == null) {
            return without == null ? null : new RowMask(without, false);
        }
        DeletedRows within = DeletedRows.load(table, file, file.within());
        if (without != null) {
            within.subtract(without);
        }
        return new RowMask(within, true);
    }

    boolean leavesNothing() {
        return keepsThose && rows.isEmpty();
    }

    /** Writes which of so many rows from {@code first} on are read, and returns how many are. */
    int select(long first, int count, int[] positions) {
        return keepsThose ? rows.selectOwn(first, count, positions) : rows.select(first, count, positions);
    }
}
