package io.flinkdelta.flink.source.reader;

import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Batches that the task thread is done with, for the fetching thread to fill again. It never
 * blocks; Flink's queue between the two threads bounds how many exist.
 */
final class BatchPool {
    private final Queue<RowBatch> free = new ConcurrentLinkedQueue<>();
    private final ScanFilter filter;

    BatchPool(ScanFilter filter) {
        this.filter = filter;
    }

    RowBatch take(ColumnBinding binding) {
        for (RowBatch batch = free.poll(); batch != null; batch = free.poll()) {
            if (batch.binding().equals(binding)) {
                return batch;
            }
        }
        return new RowBatch(binding, filter);
    }

    void release(RowBatch batch) {
        free.add(batch);
    }
}
