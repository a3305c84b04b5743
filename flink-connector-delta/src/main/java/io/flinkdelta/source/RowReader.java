package io.flinkdelta.source;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.changelog.VersionMark;
import io.flinkdelta.read.ReadCounters;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Split;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Asks for one split at a time, and emits the rows that a {@link BatchFetcher} decodes. The task thread owns it. */
final class RowReader extends SingleThreadMultiplexSourceReaderBase<FetchedRows, RowData, Split, RowEmitter.Position> {
    private final ScanSpec spec;
    private final FetchingThread fetchingThread;
    private final RowEmitter emitter;
    private final @Nullable Herald herald;
    private final @Nullable Pace pace;
    private final AtomicLong pendingBytes = new AtomicLong();

    /** Null in batch, where readers have no state. */
    private final @Nullable Receipts receipts;

    private boolean hasStarted;
    private CompletableFuture<Void> wakeUp = new CompletableFuture<>();

    /** How old the last commit was when its split came, in milliseconds. */
    private volatile long fetchLag = -1;

    RowReader(SourceReaderContext context, ScanSpec spec, Delivery delivery) {
        this(
                context,
                spec,
                delivery,
                new FetchingThread(spec, ReadCounters.register(context.metricGroup()), context.getConfiguration()),
                new RowEmitter(
                        delivery.watermarks() == null
                                ? null
                                : new RowWatermarks(delivery.watermarks(), context.metricGroup()),
                        delivery.changelog()));
    }

    private RowReader(
            SourceReaderContext context,
            ScanSpec spec,
            Delivery delivery,
            FetchingThread fetchingThread,
            RowEmitter emitter) {
        super(fetchingThread, emitter, context.getConfiguration(), context);
        this.spec = spec;
        this.emitter = emitter;
        this.fetchingThread = fetchingThread;
        receipts = delivery.isStreaming() ? new Receipts(context, spec.snapshot()) : null;
        RowWatermarks watermarks = emitter.watermarks();
        herald = delivery.needsFrontier()
                ? new Herald(
                        spec.isChangelog() ? version -> context.emitWatermark(VersionMark.of(version)) : null,
                        watermarks == null ? IdleTimeoutProbe.NEVER : watermarks.idleTimeoutNanos(),
                        System::nanoTime)
                : null;
        pace = delivery.rowsPerSecond() == null
                ? null
                : new Pace((double) delivery.rowsPerSecond() / context.currentParallelism(), System::nanoTime);
    }

    @Override
    public void start() {
        hasStarted = true;
        context.metricGroup().setPendingBytesGauge(pendingBytes::get);
        context.metricGroup().gauge("currentFetchEventTimeLag", () -> fetchLag);
        if (receipts != null) {
            receipts.report();
        }
        requestSplitIfIdle();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<RowData> output) throws Exception {
        if (emitter.emitted() >= spec.request().limit()) {
            // A reader that has met the LIMIT on its own leaves the rest of its split unread.
            return InputStatus.END_OF_INPUT;
        }
        if (herald != null) {
            herald.announce(output);
        }
        InputStatus status = nanosUntilNextRow() > 0 ? InputStatus.NOTHING_AVAILABLE : super.pollNext(output);
        if (status == InputStatus.END_OF_INPUT && herald != null) {
            herald.finish(output);
        }
        return status;
    }

    private long nanosUntilNextRow() {
        return pace == null ? 0 : pace.nanosUntilDue(emitter.emitted());
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        if (herald == null && pace == null) {
            return super.isAvailable();
        }
        // This also cancels the last one's timer.
        wakeUp.complete(null);
        wakeUp = new CompletableFuture<>();
        long pause = nanosUntilNextRow();
        long wait =
                Math.min(pause > 0 ? pause : Long.MAX_VALUE, herald == null ? Long.MAX_VALUE : herald.nanosUntilDue());
        CompletableFuture<Void> due =
                wait == Long.MAX_VALUE ? wakeUp : wakeUp.completeOnTimeout(null, wait, TimeUnit.NANOSECONDS);
        return pause > 0
                ? due
                : CompletableFuture.anyOf(due, super.isAvailable()).thenRun(() -> {});
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        requireNonNull(herald).learn((Frontier) event);
        wakeUp.complete(null);
    }

    @Override
    protected void onSplitFinished(Map<String, RowEmitter.Position> finished) {
        finished.values().forEach(position -> pendingBytes.addAndGet(-position.splitBytes()));
        if (emitter.watermarks() != null) {
            context.sendSourceEventToCoordinator(
                    new SeenWatermark(emitter.watermarks().highest()));
        }
        requestSplitIfIdle();
    }

    @Override
    public void notifyNoMoreSplits() {
        fetchingThread.expectNoMoreSplits();
        super.notifyNoMoreSplits();
    }

    private void requestSplitIfIdle() {
        if (getNumberOfCurrentlyAssignedSplits() == 0) {
            context.sendSplitRequest();
        }
    }

    /** Restored splits come before the start. A rescale can bring several, and a stream reads its commits in order. */
    @Override
    public void addSplits(List<Split> splits) {
        List<Split> unread = splits.stream()
                .filter(split -> !split.isReceipt())
                .sorted(Comparator.comparingLong(Split::id))
                .toList();
        if (receipts != null && hasStarted) {
            splits.forEach(receipts::receive);
        } else if (receipts != null) {
            receipts.restore(splits);
            unread.forEach(split -> Restore.check(split, spec));
        }
        if (!unread.isEmpty()) {
            super.addSplits(unread);
        }
    }

    @Override
    public List<Split> snapshotState(long checkpointId) {
        List<Split> splits = super.snapshotState(checkpointId);
        return receipts == null ? splits : receipts.addTo(splits);
    }

    @Override
    protected RowEmitter.Position initializedState(Split split) {
        pendingBytes.addAndGet(split.bytes());
        if (!split.isOfSnapshot()) {
            fetchLag =
                    System.currentTimeMillis() - requireNonNull(split.snapshot().commitTime());
        }
        return new RowEmitter.Position(split);
    }

    @Override
    protected Split toSplitType(String splitId, RowEmitter.Position position) {
        return position.rest();
    }

    @Override
    public void close() throws Exception {
        wakeUp.complete(null);
        super.close();
    }
}
