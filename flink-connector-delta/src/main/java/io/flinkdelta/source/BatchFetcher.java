package io.flinkdelta.source;

import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.read.Batch;
import io.flinkdelta.read.ReadContext;
import io.flinkdelta.read.ReadCounters;
import io.flinkdelta.read.SliceSequence;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Split;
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
final class BatchFetcher implements SplitReader<FetchedRows, Split> {
    private final ReadContext context;
    private final BatchPool pool;
    private final Interruptible work;
    private final Deque<Split> splits = new ArrayDeque<>();
    private final AtomicBoolean isWoken = new AtomicBoolean();
    private @Nullable SliceSequence reader;

    BatchFetcher(ScanSpec spec, ReadCounters counters, Interruptible work) {
        this.work = work;
        context = new ReadContext(spec, counters);
        pool = new BatchPool(spec.request().filter());
    }

    @Override
    public RecordsWithSplitIds<FetchedRows> fetch() throws IOException {
        return work.run(this::nextRows).orElseGet(() -> new RecordsBySplits<>(Map.of(), Set.of()));
    }

    private RecordsWithSplitIds<FetchedRows> nextRows() throws IOException {
        Split split = splits.getFirst();
        Batch batch = pool.take(split.snapshot().binding());
        reader = reader != null
                ? reader
                : new SliceSequence(context, split.snapshot(), split.slices(), split.firstRow());
        try {
            while (reader.read(batch)) {
                if (batch.size() > 0) {
                    return new FetchedRows(split.splitId(), reader.slice(), batch, pool);
                } else if (isWoken.getAndSet(false)) {
                    pool.release(batch);
                    return new RecordsBySplits<>(Map.of(), Set.of());
                }
            }
        } catch (DeltaReadException e) {
            throw Failures.toJobFailure(e);
        }
        pool.release(batch);
        splits.removeFirst();
        reader = null;
        return new RecordsBySplits<>(Map.of(), Set.of(split.splitId()));
    }

    @Override
    public void handleSplitsChanges(SplitsChange<Split> change) {
        splits.addAll(change.splits());
    }

    /** Ends a fetch that a filter keeps from finding any row. Another thread calls it. */
    @Override
    public void wakeUp() {
        isWoken.set(true);
    }

    @Override
    public void pauseOrResumeSplits(Collection<Split> toPause, Collection<Split> toResume) {
        // Splits are read one at a time, so none runs ahead of another; Flink pauses the reader.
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
