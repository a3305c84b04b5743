package io.flinkdelta.delta.scan.read;

import io.flinkdelta.common.io.ReadAhead;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads slices of one binding one after another. In a remote table, it fetches the next ones meanwhile. Owned by one
 * thread.
 */
@Internal
public final class MultiSliceReader implements Closeable {
    private final ReadContext context;
    private final List<PlannedSlice> slices;
    private final long firstRow;
    private final boolean isRemote;

    /** The readers of the current slice and of those that are being fetched. */
    private final List<SliceReader> readers = new ArrayList<>();

    private @Nullable MultiSliceReader following;
    private int current;
    private boolean hasBegunCurrent;
    private boolean hasSpareCapacity;

    /** {@code firstRow} is the index in its file of the row at which the first slice starts. */
    public MultiSliceReader(ReadContext context, List<PlannedSlice> slices, long firstRow) {
        this.context = context;
        this.slices = slices;
        this.firstRow = firstRow;
        isRemote = !context.spec.table().root().isLocal();
    }

    /** Names the reader that will be used after this one, so that fetching ahead goes on into its slices. */
    public void followWith(MultiSliceReader next) {
        following = next;
    }

    /** Whether all slices are being fetched, and more could be. It is never true for a local table. */
    public boolean hasSpareCapacity() {
        return hasSpareCapacity;
    }

    /** Returns the position of the slice that the last batch came from. */
    public int slice() {
        return current;
    }

    /** Fills the batch with the next rows, which may all be deleted or filtered out. Returns false at the end. */
    public boolean read(RowBatch batch) throws IOException {
        for (; current < slices.size(); current++) {
            SliceReader reader = readerOf(current);
            if (isRemote) {
                fetchAhead();
                awaitFooter(reader);
            }
            if (reader.read(batch)) {
                return true;
            }
            hasBegunCurrent = false;
            readers.remove(0).close();
        }
        return false;
    }

    private void awaitFooter(SliceReader reader) throws IOException {
        if (!hasBegunCurrent) {
            hasBegunCurrent = true;
            context.window.onNextFile(reader.hasFooter());
            reader.awaitFooter();
            fetchAhead();
        }
    }

    /**
     * Opens as many files as the window allows, and then fetches their first rows in order. Opening a small file
     * fetches all of it.
     */
    private void fetchAhead() {
        int files = 0;
        long footerBytes = 0;
        long pageBytesLeft = ReadAhead.MAX_PREFETCHED;
        hasSpareCapacity = false;
        for (MultiSliceReader part = this; part != null; part = part.following) {
            for (int next = part.current; next < part.slices.size(); next++) {
                footerBytes += ParquetFile.tailLength(
                        part.slices.get(next).slice().file().size(), true);
                if (!context.window.allows(++files, footerBytes)) {
                    return;
                }
                SliceReader reader = part.readerOf(next);
                pageBytesLeft = pageBytesLeft > 0 ? reader.prefetch(pageBytesLeft) : 0;
            }
        }
        hasSpareCapacity = true;
    }

    /** The position must not be more than one past the last reader's. */
    private SliceReader readerOf(int position) {
        if (position - current == readers.size()) {
            PlannedSlice slice = slices.get(position);
            SliceReader reader = new SliceReader(context, slice.version(), slice.slice(), position == 0 ? firstRow : 0);
            readers.add(reader);
            if (isRemote) {
                reader.startOpening();
            }
        }
        return readers.get(position - current);
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(readers);
        readers.clear();
    }
}
