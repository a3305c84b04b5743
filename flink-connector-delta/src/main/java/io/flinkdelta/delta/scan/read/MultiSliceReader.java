package io.flinkdelta.delta.scan.read;

import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.IOUtils;

/** Reads slices one after another, while the next ones are fetched. Owned by one thread. */
@Internal
public final class MultiSliceReader implements Closeable {
    /** This many of the following files are opened in advance. Opening a small file fetches all of it. */
    private static final int FILES_AHEAD = 8;

    private final ReadContext context;
    private final VersionBinding snapshot;
    private final List<FileSlice> slices;
    private final long firstRow;
    private final List<SliceReader> readers = new ArrayList<>();
    private int current;

    /** {@code firstRow} is the index in its file of the row at which the first slice starts. */
    public MultiSliceReader(ReadContext context, VersionBinding snapshot, List<FileSlice> slices, long firstRow) {
        this.context = context;
        this.snapshot = snapshot;
        this.slices = slices;
        this.firstRow = firstRow;
    }

    /** Returns the position of the slice that the last batch came from. */
    public int slice() {
        return current;
    }

    /** Fills the batch with the next rows, which may all be deleted or filtered out. Returns false at the end. */
    public boolean read(RowBatch batch) throws IOException {
        for (; current < slices.size(); current++) {
            openAhead();
            if (readers.get(0).read(batch)) {
                if (readers.size() > 1 && readers.get(0).isAtLastRowGroup()) {
                    readers.get(1).prefetch();
                }
                return true;
            }
            readers.remove(0).close();
        }
        return false;
    }

    private void openAhead() {
        for (int next = current + readers.size(); next < slices.size() && readers.size() <= FILES_AHEAD; next++) {
            SliceReader reader = new SliceReader(context, snapshot, slices.get(next), next == 0 ? firstRow : 0);
            readers.add(reader);
            reader.startOpening();
        }
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(readers);
        readers.clear();
    }
}
