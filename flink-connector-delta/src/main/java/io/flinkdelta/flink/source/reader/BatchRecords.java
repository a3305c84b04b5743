package io.flinkdelta.flink.source.reader;

import io.flinkdelta.delta.scan.read.RowBatch;
import java.util.Set;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Carries a batch to the task thread. It also acts as the current record, so that no object is created for a row. */
final class BatchRecords implements RecordsWithSplitIds<BatchRecords> {
    private final int slice;
    private final RowBatch batch;
    private final BatchPool pool;
    private @Nullable String splitId;
    private int current = -1;

    BatchRecords(String splitId, int slice, RowBatch batch, BatchPool pool) {
        this.splitId = splitId;
        this.slice = slice;
        this.batch = batch;
        this.pool = pool;
    }

    int slice() {
        return slice;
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

    @Override
    public @Nullable String nextSplit() {
        String next = splitId;
        splitId = null;
        return next;
    }

    @Override
    public @Nullable BatchRecords nextRecordFromSplit() {
        return ++current < batch.size() ? this : null;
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
