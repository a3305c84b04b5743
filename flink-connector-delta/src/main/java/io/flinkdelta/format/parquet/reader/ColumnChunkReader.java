package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.parquet.page.DataPage;
import io.flinkdelta.format.parquet.page.PageBuffers;
import io.flinkdelta.format.parquet.page.PageReader;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one leaf column into levels and values, for the selected rows of a batch and across page boundaries. It skips
 * all other rows, including whole batches for which it was not called.
 */
final class ColumnChunkReader {
    private static final int LOOKAHEAD = 1024;

    /** The heap that one entry takes: two levels and a value, in arrays that grow by doubling. */
    private static final long ENTRY_BYTES = 24;

    private final SchemaNode leaf;
    private final PageReader pages;
    private final RowSelection batch;
    private final Levels levels;
    private final PageBuffers.Reservation entriesShare;

    private @Nullable DataPage page;
    private int leftInPage;
    private long rowsInGroup;
    private long rowsLeft;

    /** A row ends only where the next begins, so repetition levels are decoded ahead. */
    private final int[] ahead;

    private int aheadStart;
    private int aheadEnd;

    ColumnChunkReader(SchemaNode leaf, PageReader pages, RowSelection batch, PageBuffers buffers) {
        entriesShare = buffers.newReservation("the elements of some rows");
        this.leaf = leaf;
        this.pages = pages;
        this.batch = batch;
        levels = new Levels(leaf.repetition() > 0, leaf.definition());
        ahead = new int[leaf.repetition() > 0 ? LOOKAHEAD : 0];
    }

    SchemaNode leaf() {
        return leaf;
    }

    /** The levels of the last batch. */
    Levels levels() {
        return levels;
    }

    void moveTo(RowGroup group, int windowSize) {
        pages.moveTo(group, windowSize);
        rowsInGroup = group.getNum_rows();
        rowsLeft = rowsInGroup;
        leavePage();
    }

    /** Reads the batch's rows. Without a vector it reads only their levels. */
    void read(@Nullable ValueVector into) {
        // The previous batch predicts whether this one has nulls. A wrong guess costs only time.
        boolean isValuePerRow = levels.isValuePerRow();
        levels.size = 0;
        levels.values = 0;
        if (batch.rows == batch.span) {
            readRun(0, batch.span, into);
        } else if (batch.hasFewRuns(isValuePerRow)) {
            for (int run = 0; run < batch.runs; run++) {
                int start = batch.runStarts[run];
                readRun(batch.offsets[start], batch.runStarts[run + 1] - start, into);
            }
        } else {
            readRun(0, batch.span, into);
            SlotLevels values = new SlotLevels(leaf.definition(), leaf.repetition());
            levels.retainRows(
                    batch.offsets, batch.rows, values, into == null ? (kept, count) -> {} : into::compactValues);
        }
    }

    private void readRun(int offset, int rows, @Nullable ValueVector into) {
        skipUntil(batch.leftInGroup - offset);
        advance(rows, into, true);
        if (rowsLeft == 0 && nextEntries() != null) {
            throw wrongRowCount();
        }
    }

    /** Skips rows until {@code left} remain in the row group. Pages that are skipped entirely are not decompressed. */
    private void skipUntil(long left) {
        boolean isFlat = leaf.repetition() == 0;
        if (rowsLeft - left > (isFlat ? leftInPage : 0)) {
            long firstRow = pages.seekToRow(rowsInGroup - left);
            if (firstRow >= 0) {
                rowsLeft = rowsInGroup - firstRow;
                leavePage();
            } else if (isFlat) {
                rowsLeft -= leftInPage;
                leavePage();
                rowsLeft -= pages.skipPages(rowsLeft - left);
            }
        }
        if (rowsLeft > left) {
            advance(rowsLeft - left, null, false);
        }
    }

    private void leavePage() {
        page = null;
        leftInPage = 0;
        aheadStart = 0;
        aheadEnd = 0;
    }

    private void advance(long rows, @Nullable ValueVector into, boolean isWanted) {
        long found = leaf.repetition() == 0 ? advanceFlat(rows, into, isWanted) : advanceRepeated(rows, into, isWanted);
        if (found != rows) {
            throw wrongRowCount();
        }
        rowsLeft -= rows;
    }

    private static FormatException wrongRowCount() {
        return new FormatException("a column has another number of rows than its row group");
    }

    private long advanceFlat(long rows, @Nullable ValueVector into, boolean isWanted) {
        long found = 0;
        DataPage current;
        while (found < rows && (current = nextEntries()) != null) {
            int count = (int) Math.min(leftInPage, rows - found);
            advanceEntries(current, count, into, isWanted);
            found += count;
        }
        return found;
    }

    private long advanceRepeated(long rows, @Nullable ValueVector into, boolean isWanted) {
        long begun = 0;
        DataPage current;
        while ((current = nextEntries()) != null) {
            if (aheadStart == aheadEnd) {
                aheadStart = 0;
                aheadEnd = Math.min(leftInPage, LOOKAHEAD);
                current.repetitions().read(ahead, 0, aheadEnd);
            }
            if (begun == 0 && ahead[aheadStart] != 0) {
                throw new FormatException("a column chunk begins in the middle of a row");
            }
            int end = aheadStart;
            for (; end < aheadEnd && (ahead[end] != 0 || begun < rows); end++) {
                begun += ahead[end] == 0 ? 1 : 0;
            }
            int count = end - aheadStart;
            entriesShare.growTo((levels.size + count) * ENTRY_BYTES);
            levels.reserve(levels.size + count);
            System.arraycopy(ahead, aheadStart, levels.repetitions, levels.size, count);
            advanceEntries(current, count, into, isWanted);
            aheadStart = end;
            if (end < aheadEnd || (begun == rows && leftInPage == 0 && pages.pagesEndAtRows())) {
                break;
            }
        }
        return begun;
    }

    /** The page that holds the next entry, or null at the end of the chunk. */
    private @Nullable DataPage nextEntries() {
        while (leftInPage == 0) {
            if (!pages.hasNext()) {
                return null;
            }
            // A large page must be freed before the next is read.
            page = null;
            page = pages.next();
            leftInPage = page.entries();
        }
        return page;
    }

    private void advanceEntries(DataPage current, int count, @Nullable ValueVector into, boolean isWanted) {
        leftInPage -= count;
        if (!isWanted) {
            current.skipValues(current.definitions().skip(count));
            return;
        }
        levels.reserve(levels.size + count);
        int values = current.definitions().read(levels.definitions, levels.size, count);
        if (into != null && values > 0) {
            into.reserve(levels.values + values);
            current.values().read(into, levels.values, values);
        }
        levels.size += count;
        levels.values += values;
    }
}
