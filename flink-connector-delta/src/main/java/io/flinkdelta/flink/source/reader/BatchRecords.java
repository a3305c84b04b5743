package io.flinkdelta.flink.source.reader;

import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.util.Set;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Carries a batch to the task thread. It also acts as the current record, so that no object is created for a row. */
final class BatchRecords implements RecordsWithSplitIds<BatchRecords> {
    private final Origin origin;
    private final RowBatch batch;
    private final BatchPool pool;
    private boolean hasGivenSplit;
    private int current = -1;

    /**
     * Where a batch comes from.
     *
     * @param split the split as it is being read, which is without the rows that its commits only copied
     * @param wantsNextSplit whether the fetching thread could fetch ahead in another split
     */
    record Origin(DeltaSourceSplit split, int slice, boolean wantsNextSplit) {}

    BatchRecords(Origin origin, RowBatch batch, BatchPool pool) {
        this.origin = origin;
        this.batch = batch;
        this.pool = pool;
    }

    Origin origin() {
        return origin;
    }

    boolean isAtFirstRow() {
        return current == 0;
    }

    RowData row() {
        return batch.row(current);
    }

    boolean isRetraction() {
        return batch.isRetraction(current);
    }

    long rowIndex() {
        return batch.rowIndex(current);
    }

    /** Moves to the next row, unless this is the last. */
    boolean advance() {
        if (current + 1 == batch.size()) {
            return false;
        }
        current++;
        return true;
    }

    @Override
    public @Nullable String nextSplit() {
        boolean isFirstCall = !hasGivenSplit;
        hasGivenSplit = true;
        return isFirstCall ? origin.split().splitId() : null;
    }

    @Override
    public @Nullable BatchRecords nextRecordFromSplit() {
        return advance() ? this : null;
    }

    @Override
    public Set<String> finishedSplits() {
        return Set.of();
    }

    @Override
    public void recycle() {
        pool.release(batch);
    }
}
