package io.flinkdelta.format.parquet.reader;

import org.jspecify.annotations.Nullable;

/** Which rows the columns of a file are to decode. Its {@link ParquetReader} moves it. */
final class RowSelection {
    /** Starting a run costs about as much as decoding this many values. */
    private static final int RUN_COST = 48;

    /** So many values are moved in the time that one is decoded, if they have no levels to move with them. */
    private static final int MOVES_PER_VALUE = 6;

    /** Changes whenever the rows do. */
    long id;

    /** The index in the file of the first row of the span. */
    long firstRow;

    /** How many consecutive rows the batch began with. */
    int span;

    /** The rows from the first one to the end of its row group. */
    long leftInGroup;

    /** How many of the span's rows are still wanted. */
    int rows;

    /** Where they are in the span, unless they are all of it. */
    int[] offsets = new int[0];

    /** How many runs of consecutive rows they are in, and where among them each begins. The last entry is their end. */
    int runs;

    int[] runStarts = new int[1];

    /** Where they were among the rows of the previous id; null if those are another batch. */
    int @Nullable [] kept;

    void moveTo(long first, int count, long left) {
        id++;
        firstRow = first;
        span = count;
        rows = count;
        leftInGroup = left;
        kept = null;
    }

    /** The array must not change until the batch does. */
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

    /** Whether it pays to step over the rows between the runs, and not to decode them all and close the gaps. */
    boolean hasFewRuns(boolean isValuePerRow) {
        int closingGaps = isValuePerRow ? rows / MOVES_PER_VALUE : rows;
        return runs <= 1 + (span - rows + closingGaps) / RUN_COST;
    }

    int offset(int n) {
        return rows == span ? n : offsets[n];
    }
}
