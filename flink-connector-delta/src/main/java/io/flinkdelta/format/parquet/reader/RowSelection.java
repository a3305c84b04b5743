package io.flinkdelta.format.parquet.reader;

import org.jspecify.annotations.Nullable;

/**
 * The rows that a file's columns decode for the current batch. The {@link ParquetReader} updates it. A batch starts as
 * a span of consecutive rows, and deletion vectors and filters then narrow it.
 */
final class RowSelection {
    /** Starting a run costs about as much as decoding this many values. */
    private static final int RUN_COST = 48;

    /** Moving this many values costs as much as decoding one, if no levels have to move with them. */
    private static final int MOVES_PER_VALUE = 6;

    /** Increases whenever the selection changes. */
    long id;

    /** The index in the file of the first row of the span. */
    long firstRow;

    /** The number of consecutive rows that the batch started with. */
    int span;

    /** The number of rows from the span's first row to the end of the row group. */
    long leftInGroup;

    /** The number of selected rows. */
    int rows;

    /** The positions of the selected rows in the span. They are not set while the whole span is selected. */
    int[] offsets = new int[0];

    /**
     * The number of runs of consecutive selected rows. {@link #runStarts} has each run's first index in
     * {@link #offsets}, followed by the number of rows.
     */
    int runs;

    int[] runStarts = new int[1];

    /** The positions of the selected rows within the previous selection, or null if that was of another batch. */
    int @Nullable [] kept;

    void moveTo(long first, int count, long left) {
        id++;
        firstRow = first;
        span = count;
        rows = count;
        leftInGroup = left;
        kept = null;
    }

    /** Narrows the selection. The array must not change until the next batch. */
    void retain(int[] positions, int count) {
        if (offsets.length < count) {
            offsets = new int[span];
            runStarts = new int[span + 1];
        }
        int found = 0;
        for (int i = 0, previous = -2; i < count; i++) {
            int offset = offset(positions[i]);
            offsets[i] = offset;
            if (offset != previous + 1) {
                runStarts[found++] = i;
            }
            previous = offset;
        }
        id++;
        rows = count;
        kept = positions;
        runs = found;
        runStarts[found] = count;
    }

    /** Whether skipping the rows between the runs is cheaper than decoding all rows and compacting them. */
    boolean hasFewRuns(boolean isValuePerRow) {
        int closingGaps = isValuePerRow ? rows / MOVES_PER_VALUE : rows;
        return runs <= 1 + (span - rows + closingGaps) / RUN_COST;
    }

    int offset(int n) {
        return rows == span ? n : offsets[n];
    }
}
