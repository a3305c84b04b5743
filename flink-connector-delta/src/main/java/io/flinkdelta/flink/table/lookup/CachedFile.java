package io.flinkdelta.flink.table.lookup;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.read.DeletionBitmap;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A data file whose rows are in a lookup cache, and which of them are still live. The loader changes it only while no
 * probe runs.
 */
final class CachedFile {
    private ScanFile file;
    private boolean isRemoved;

    /** Null until rows are deleted after the file has been read. */
    private @Nullable DeletionBitmap deleted;

    /** The index after the last row that has been cached. */
    private long rowIndexEnd;

    CachedFile(ScanFile file) {
        this.file = file;
    }

    ScanFile file() {
        return file;
    }

    boolean isLive(long rowIndex) {
        return !isRemoved && (deleted == null || !deleted.contains(rowIndex));
    }

    void onRowsRead(long lastRowIndex) {
        rowIndexEnd = lastRowIndex + 1;
    }

    long deletedRows() {
        return file.deletionVector() == null ? 0 : file.deletionVector().cardinality();
    }

    /**
     * Estimates which share of some rows is still live. They were all live when the file had the given number of
     * deleted rows.
     */
    double liveShareSince(long deletedBefore) {
        return isRemoved
                ? 0
                : Math.max(0, 1 - (double) (deletedRows() - deletedBefore) / Math.max(1, rowIndexEnd - deletedBefore));
    }

    /**
     * Returns the deleted rows of a later entry for this path, if deleting rows is all that has changed. Otherwise
     * returns null, and the file must be read again.
     */
    @Nullable DeletionBitmap findDeletions(DeltaTable table, ScanFile later) throws IOException {
        if (later.deletionVector() == null
                || !later.withVectors(file.deletionVector(), null).equals(file)) {
            return null;
        }
        DeletionBitmap now = DeletionBitmap.load(table, later, later.deletionVector());
        if (file.deletionVector() == null) {
            return now;
        }
        try {
            return now.containsAll(deleted != null ? deleted : DeletionBitmap.load(table, file, file.deletionVector()))
                    ? now
                    : null;
        } catch (DeltaReadException vacuumed) {
            return null;
        }
    }

    void deleteRows(ScanFile later, DeletionBitmap rows) {
        file = later;
        deleted = rows;
    }

    void remove() {
        isRemoved = true;
        deleted = null;
    }
}
