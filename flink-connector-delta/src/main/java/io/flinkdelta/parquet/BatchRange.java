package io.flinkdelta.parquet;

import org.jspecify.annotations.Nullable;

/** Which rows the columns of a file are to decode. Its {@link ParquetReader} moves it. */
final class BatchRange {
    /** Starting a run costs about as much as decoding this many values. */
    private static final int RUN_COST = 48;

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

    /** Whether they are in so few runs that it pays to step over the others. */
    boolean hasFewRuns;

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
    void keep(int[] positions, int count) {
        if (offsets.length < count) {
            offsets = new int[span];
        }
        int runs = 0;
        for (int i = 0; i < count; i++) {
            offsets[i] = offset(positions[i]);
            runs += i > 0 && offsets[i] == offsets[i - 1] + 1 ? 0 : 1;
        }
        id++;
        rows = count;
        kept = positions;
        hasFewRuns = runs <= 1 + span / RUN_COST;
    }

    int offset(int n) {
        return rows == span ? n : offsets[n];
    }
}
