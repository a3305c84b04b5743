package io.flinkdelta.flink.source.reader;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.read.MultiSliceReader;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.rewrite.CopyCanceller;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.source.runtime.InterruptibleWork;
import io.flinkdelta.flink.source.runtime.JobFailures;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Decodes the assigned splits, one after another. Flink's fetching thread owns it. */
final class DeltaSplitReader implements SplitReader<BatchRecords, DeltaSourceSplit> {
    private final ReadContext context;
    private final BatchPool pool;
    private final InterruptibleWork work;
    private final boolean isChangelog;
    private final Deque<AssignedSplit> splits = new ArrayDeque<>();
    private final AtomicBoolean isWoken = new AtomicBoolean();

    /** A split, and its reader. The reader is null while the split may still have copied rows. */
    private record AssignedSplit(
            DeltaSourceSplit split, @Nullable MultiSliceReader reader) {}

    DeltaSplitReader(ScanSpec spec, ReadCounters counters, InterruptibleWork work) {
        this.work = work;
        isChangelog = spec.isChangelog();
        context = new ReadContext(spec, counters);
        pool = new BatchPool(spec.pushdowns().filter());
    }

    @Override
    public RecordsWithSplitIds<BatchRecords> fetch() throws IOException {
        return work.run(this::nextRows).orElseGet(() -> new RecordsBySplits<>(Map.of(), Set.of()));
    }

    private RecordsWithSplitIds<BatchRecords> nextRows() throws IOException {
        RowBatch batch = pool.take(splits.getFirst().split().firstVersion().binding());
        try {
            AssignedSplit first = prepareFirst(batch);
            MultiSliceReader reader = requireNonNull(first.reader());
            while (reader.read(batch)) {
                if (batch.size() > 0) {
                    return new BatchRecords(
                            new BatchRecords.Origin(first.split(), reader.slice(), reader.hasSpareCapacity()),
                            batch,
                            pool);
                } else if (isWoken.getAndSet(false)) {
                    pool.release(batch);
                    return new RecordsBySplits<>(Map.of(), Set.of());
                }
            }
        } catch (DeltaReadException | IOException e) {
            throw JobFailures.toJobFailure(e);
        }
        pool.release(batch);
        return new RecordsBySplits<>(
                Map.of(), Set.of(splits.removeFirst().split().splitId()));
    }

    private AssignedSplit prepareFirst(RowBatch batch) throws IOException {
        if (splits.getFirst().reader() == null) {
            DeltaSourceSplit whole = splits.getFirst().split();
            List<PlannedSlice> changed = CopyCanceller.cancel(context, whole.slices(), batch);
            splits.removeFirst();
            splits.addFirst(open(new DeltaSourceSplit(whole.id(), changed, 0)));
        }
        return splits.getFirst();
    }

    private AssignedSplit open(DeltaSourceSplit split) {
        return new AssignedSplit(split, new MultiSliceReader(context, split.slices(), split.firstRow()));
    }

    @Override
    public void handleSplitsChanges(SplitsChange<DeltaSourceSplit> change) {
        for (DeltaSourceSplit split : change.splits()) {
            // A restored split that has been begun is already without its copied rows.
            boolean hasCopies = isChangelog && split.firstRow() == 0 && CopyCanceller.hasRewrite(split.slices());
            AssignedSplit next = hasCopies ? new AssignedSplit(split, null) : open(split);
            MultiSliceReader last = splits.isEmpty() ? null : splits.getLast().reader();
            if (last != null && next.reader() != null) {
                last.followWith(next.reader());
            }
            splits.add(next);
        }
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
            splits.forEach(split -> IOUtils.closeQuietly(split.reader()));
        }
    }
}
