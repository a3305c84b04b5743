package io.flinkdelta.flink.source.reader;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.read.MultiSliceReader;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.source.runtime.InterruptibleWork;
import io.flinkdelta.flink.source.runtime.JobFailures;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.jspecify.annotations.Nullable;

/** Decodes the assigned splits, one after another. Flink's fetching thread owns it. */
final class DeltaSplitReader implements SplitReader<BatchRecords, DeltaSourceSplit> {
    private final ReadContext context;
    private final BatchPool pool;
    private final InterruptibleWork work;
    private final Deque<DeltaSourceSplit> splits = new ArrayDeque<>();
    private final AtomicBoolean isWoken = new AtomicBoolean();
    private @Nullable MultiSliceReader reader;

    DeltaSplitReader(ScanSpec spec, ReadCounters counters, InterruptibleWork work) {
        this.work = work;
        context = new ReadContext(spec, counters);
        pool = new BatchPool(spec.pushdowns().filter());
    }

    @Override
    public RecordsWithSplitIds<BatchRecords> fetch() throws IOException {
        return work.run(this::nextRows).orElseGet(() -> new RecordsBySplits<>(Map.of(), Set.of()));
    }

    private RecordsWithSplitIds<BatchRecords> nextRows() throws IOException {
        DeltaSourceSplit split = splits.getFirst();
        RowBatch batch = pool.take(split.snapshot().binding());
        reader = reader != null
                ? reader
                : new MultiSliceReader(context, split.snapshot(), split.slices(), split.firstRow());
        try {
            while (reader.read(batch)) {
                if (batch.size() > 0) {
                    return new BatchRecords(split.splitId(), reader.slice(), batch, pool);
                } else if (isWoken.getAndSet(false)) {
                    pool.release(batch);
                    return new RecordsBySplits<>(Map.of(), Set.of());
                }
            }
        } catch (DeltaReadException | IOException e) {
            throw JobFailures.toJobFailure(e);
        }
        pool.release(batch);
        splits.removeFirst();
        reader = null;
        return new RecordsBySplits<>(Map.of(), Set.of(split.splitId()));
    }

    @Override
    public void handleSplitsChanges(SplitsChange<DeltaSourceSplit> change) {
        splits.addAll(change.splits());
    }

    /** Ends a fetch that would otherwise continue while the filter rejects every row. Another thread calls it. */
    @Override
    public void wakeUp() {
        isWoken.set(true);
    }

    @Override
    public void pauseOrResumeSplits(Collection<DeltaSourceSplit> toPause, Collection<DeltaSourceSplit> toResume) {
        // Splits are read one at a time, so no split runs ahead of another. Flink pauses the whole reader instead.
    }

    @Override
    public void close() throws IOException {
        try (context) {
            if (reader != null) {
                reader.close();
            }
        }
    }
}
