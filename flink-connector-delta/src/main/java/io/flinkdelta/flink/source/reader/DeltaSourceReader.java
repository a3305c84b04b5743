package io.flinkdelta.flink.source.reader;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.internals.IdleTimeoutProbe;
import io.flinkdelta.flink.source.changelog.VersionWatermark;
import io.flinkdelta.flink.source.event.GlobalProgressEvent;
import io.flinkdelta.flink.source.event.ReaderWatermarkEvent;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.flink.source.state.StateCompatibility;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/**
 * Requests splits, and emits the rows that a {@link DeltaSplitReader} decodes. The task thread owns it.
 */
@Internal
public final class DeltaSourceReader<T>
        extends SingleThreadMultiplexSourceReaderBase<
                BatchRecords, T, DeltaSourceSplit, DeltaRecordEmitter.SplitState> {
    private final ScanSpec spec;
    private final SingleFetcherThread fetchingThread;
    private final DeltaRecordEmitter<T> emitter;
    private final @Nullable WatermarkEmitter watermarkEmitter;
    private final @Nullable RowRateLimiter rateLimiter;
    private final AtomicLong pendingBytes = new AtomicLong();

    /** Null in batch, where readers have no state. */
    private final @Nullable SplitAckSender acks;

    private boolean hasStarted;
    private CompletableFuture<Void> wakeUp = new CompletableFuture<>();

    /** The age in milliseconds that the first commit of the latest split had when that split arrived. */
    private volatile long fetchLag = -1;

    public DeltaSourceReader(
            SourceReaderContext context, ScanSpec spec, SourceRuntimeConfig config, RecordFormat<T> format) {
        this(
                context,
                spec,
                config,
                new SingleFetcherThread(spec, ReadCounters.register(context.metricGroup()), context.getConfiguration()),
                new DeltaRecordEmitter<>(context, spec, config, format));
    }

    private DeltaSourceReader(
            SourceReaderContext context,
            ScanSpec spec,
            SourceRuntimeConfig config,
            SingleFetcherThread fetchingThread,
            DeltaRecordEmitter<T> emitter) {
        super(fetchingThread, emitter, context.getConfiguration(), context);
        this.spec = spec;
        this.emitter = emitter;
        this.fetchingThread = fetchingThread;
        acks = config.isStreaming() ? new SplitAckSender(context) : null;
        ReaderWatermarkGenerator<T> watermarks = emitter.watermarks();
        watermarkEmitter = config.needsGlobalProgress()
                ? new WatermarkEmitter(
                        spec.isChangelog() ? version -> context.emitWatermark(VersionWatermark.of(version)) : null,
                        watermarks == null ? IdleTimeoutProbe.NEVER : watermarks.idleTimeoutNanos(),
                        System::nanoTime)
                : null;
        rateLimiter = config.rowsPerSecond() == null
                ? null
                : new RowRateLimiter((double) config.rowsPerSecond() / context.currentParallelism(), System::nanoTime);
    }

    @Override
    public void start() {
        hasStarted = true;
        context.metricGroup().setPendingBytesGauge(pendingBytes::get);
        context.metricGroup().gauge("currentFetchEventTimeLag", () -> fetchLag);
        if (acks != null) {
            acks.reportRestored();
        }
        emitter.requester().requestIfIdle();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
        if (emitter.emitted() >= spec.pushdowns().limit()) {
            // A reader that has met the LIMIT on its own leaves the rest of its split unread.
            return InputStatus.END_OF_INPUT;
        }
        if (watermarkEmitter != null) {
            watermarkEmitter.emitIfDue(output);
        }
        InputStatus status = nanosUntilNextRow() > 0 ? InputStatus.NOTHING_AVAILABLE : super.pollNext(output);
        if (status == InputStatus.END_OF_INPUT && watermarkEmitter != null) {
            watermarkEmitter.finish(output);
        }
        return status;
    }

    private long nanosUntilNextRow() {
        return rateLimiter == null ? 0 : rateLimiter.nanosUntilDue(emitter.emitted());
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        if (watermarkEmitter == null && rateLimiter == null) {
            return super.isAvailable();
        }
        // Completing the previous future also cancels its timer.
        wakeUp.complete(null);
        wakeUp = new CompletableFuture<>();
        long pause = nanosUntilNextRow();
        long wait = Math.min(
                pause > 0 ? pause : Long.MAX_VALUE,
                watermarkEmitter == null ? Long.MAX_VALUE : watermarkEmitter.nanosUntilDue());
        CompletableFuture<Void> due =
                wait == Long.MAX_VALUE ? wakeUp : wakeUp.completeOnTimeout(null, wait, TimeUnit.NANOSECONDS);
        return pause > 0
                ? due
                : CompletableFuture.anyOf(due, super.isAvailable()).thenRun(() -> {});
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        requireNonNull(watermarkEmitter).onProgress((GlobalProgressEvent) event);
        wakeUp.complete(null);
    }

    @Override
    protected void onSplitFinished(Map<String, DeltaRecordEmitter.SplitState> finished) {
        finished.values().forEach(position -> pendingBytes.addAndGet(-position.splitBytes()));
        if (emitter.watermarks() != null) {
            context.sendSourceEventToCoordinator(
                    new ReaderWatermarkEvent(emitter.watermarks().highest()));
        }
        emitter.requester().onFinished(finished.size());
    }

    @Override
    public void notifyNoMoreSplits() {
        fetchingThread.expectNoMoreSplits();
        super.notifyNoMoreSplits();
    }

    /**
     * Restored splits arrive before {@link #start}. A rescale can bring several, so they are sorted to keep the commits
     * in order.
     */
    @Override
    public void addSplits(List<DeltaSourceSplit> splits) {
        List<DeltaSourceSplit> unread = splits.stream()
                .filter(split -> !split.isReceipt())
                .sorted(Comparator.comparingLong(DeltaSourceSplit::id))
                .toList();
        if (acks != null && hasStarted) {
            splits.forEach(acks::acknowledge);
        } else if (acks != null) {
            acks.restore(splits);
            unread.forEach(split -> StateCompatibility.check(split, spec));
        }
        if (!unread.isEmpty()) {
            emitter.requester().onAdded(unread.size());
            super.addSplits(unread);
        }
    }

    @Override
    public List<DeltaSourceSplit> snapshotState(long checkpointId) {
        List<DeltaSourceSplit> splits = super.snapshotState(checkpointId);
        return acks == null ? splits : acks.addReceipt(splits);
    }

    @Override
    protected DeltaRecordEmitter.SplitState initializedState(DeltaSourceSplit split) {
        pendingBytes.addAndGet(split.bytes());
        if (!split.isOfSnapshot()) {
            fetchLag = System.currentTimeMillis()
                    - requireNonNull(split.firstVersion().commitTime());
        }
        return new DeltaRecordEmitter.SplitState(split);
    }

    @Override
    protected DeltaSourceSplit toSplitType(String splitId, DeltaRecordEmitter.SplitState position) {
        return position.remainingSplit();
    }

    @Override
    public void close() throws Exception {
        wakeUp.complete(null);
        super.close();
    }
}
