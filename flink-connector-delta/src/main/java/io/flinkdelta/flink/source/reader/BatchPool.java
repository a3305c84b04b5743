package io.flinkdelta.flink.source.reader;

import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Recycles batches from the task thread to the fetching thread. It never blocks, because Flink's queue between the two
 * threads already limits the number of batches.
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
