package io.flinkdelta.flink.source.enumerator;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.PlanningResult;
import io.flinkdelta.delta.scan.PlanningStatus;
import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.source.changelog.VersionWatermark;
import io.flinkdelta.flink.source.event.EarlySplitRequestEvent;
import io.flinkdelta.flink.source.event.ExecutionEvent;
import io.flinkdelta.flink.source.event.GlobalProgressEvent;
import io.flinkdelta.flink.source.event.ReaderWatermarkEvent;
import io.flinkdelta.flink.source.event.RestoredSplitsEvent;
import io.flinkdelta.flink.source.event.SplitAckEvent;
import io.flinkdelta.flink.source.runtime.Execution;
import io.flinkdelta.flink.source.runtime.JobFailures;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import io.flinkdelta.flink.source.split.BacklogStats;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.flink.source.split.SplitQueue;
import io.flinkdelta.flink.source.state.EnumeratorState;
import io.flinkdelta.flink.source.state.StateCompatibility;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.DynamicFilteringInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SupportsBatchSnapshot;
import org.apache.flink.api.connector.source.SupportsHandleExecutionAttemptSourceEvent;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Assigns splits in version order as readers request them, and plans only a little ahead. The coordinator thread owns
 * it.
 */
@Internal
public final class DeltaSourceEnumerator
        implements SplitEnumerator<DeltaSourceSplit, EnumeratorState>,
                SupportsBatchSnapshot,
                SupportsHandleExecutionAttemptSourceEvent {
    private static final Logger LOG = LoggerFactory.getLogger(DeltaSourceEnumerator.class);

    /**
     * The number of versions by which a changelog's readers may be ahead of the slowest reader. The changelog's
     * operator must buffer their rows.
     */
    private static final int MAX_VERSION_LEAD = 32;

    private final SplitEnumeratorContext<DeltaSourceSplit> context;
    private final ScanSpec spec;
    private final @Nullable DynamicFilterDecoder dynamicFilter;
    private final EnumeratorMetrics metrics;
    private final EnumeratorState stored;
    private final EnumeratorState restored;
    private final SplitQueue queue;
    private final ReaderRegistry readers = new ReaderRegistry();
    private final GlobalWatermarkTracker watermarks;
    private final SplitAckTracker acks;
    private final AsyncPlanner planner;
    private final ProgressReporter reporter;
    private SourceRuntimeConfig config;

    /** Set once the planner has met a commit that the stream cannot pass. */
    private @Nullable DeferredFailure deferredFailure;

    public DeltaSourceEnumerator(
            SplitEnumeratorContext<DeltaSourceSplit> context,
            ScanSpec spec,
            SourceRuntimeConfig config,
            @Nullable DynamicFilterDecoder dynamicFilter,
            EnumeratorMetrics metrics,
            EnumeratorState state) {
        this.context = context;
        this.spec = spec;
        this.config = config;
        this.dynamicFilter = dynamicFilter;
        this.metrics = metrics;
        stored = state;
        restored = StateCompatibility.adapt(state, spec);
        planner = new AsyncPlanner(context, spec, restored, metrics, this::onPlanned);
        queue = new SplitQueue(spec.splitSize(), spec.isChangelog(), restored.nextSplitId());
        queue.addPlanned(restored.planned());
        queue.addReturned(restored.returned());
        acks = new SplitAckTracker(restored.unconfirmed());
        watermarks = new GlobalWatermarkTracker(spec.isChangelog());
        watermarks.onRestore(planner.position());
        reporter = new ProgressReporter(spec.table(), metrics, restored);
    }

    @Override
    public void start() {
        // This check is not in the constructor, because Flink loses a failure during the restore itself, and the job
        // then hangs.
        StateCompatibility.check(stored, spec);
        metrics.register(context.metricGroup());
        reporter.onStart();
        if (restored.unfinishedSnapshot() != null) {
            // Only a snapshot that lasts is worth a second listing for its progress.
            every(ProgressReporter.TICK, () -> {
                reporter.tick();
                if (planner.requestCount()) {
                    planAhead();
                }
            });
        }
        if (spec.incremental() != null) {
            every(spec.incremental().pollInterval(), () -> {
                planner.requestPoll();
                planAhead();
            });
        }
        // With a dynamic filter, planning waits for the first reader. The join's keys arrive before that, or not at
        // all.
        if (dynamicFilter == null) {
            planAhead();
        }
    }

    /** Flink's only timer for an enumerator is a periodic call. */
    private void every(Duration interval, Runnable action) {
        long millis = Math.max(1, interval.toMillis());
        context.callAsync(() -> true, (unused, never) -> action.run(), millis, millis);
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        if (event instanceof SplitAckEvent) {
            acks.onAck(subtask);
            readers.onAck(subtask);
        } else if (event instanceof EarlySplitRequestEvent) {
            handleEarlyRequest(subtask);
        } else if (event instanceof RestoredSplitsEvent reader) {
            queue.addReturned(acks.onReaderRestored(subtask, reader.ids(), context.currentParallelism()));
            assignSplits();
        } else if (event instanceof ExecutionEvent job && config.execution() == Execution.UNKNOWN) {
            config = config.with(job.execution());
            job.execution().warnIfUnsafe(spec);
        } else if (event instanceof ReaderWatermarkEvent seen) {
            watermarks.onReaderWatermark(seen.watermark());
        } else if (dynamicFilter != null && event instanceof DynamicFilteringInfo sent) {
            planner.pruneBy(dynamicFilter.decode(sent));
        }
    }

    @Override
    public void handleSourceEvent(int subtask, int attempt, SourceEvent event) {
        handleSourceEvent(subtask, event);
    }

    @Override
    public void addReader(int subtask) {
        // Nothing is assigned here, because readers request their splits.
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        readers.onSplitRequest(subtask);
        assignSplits();
    }

    @Override
    public void addSplitsBack(List<DeltaSourceSplit> splits, int subtask) {
        readers.onFailure(subtask);
        acks.onReaderReset(subtask, splits);
        queue.addReturned(splits);
        watermarks.onRestore(planner.position());
        if (deferredFailure != null) {
            deferredFailure.restart();
        }
        assignSplits();
    }

    private void handleEarlyRequest(int reader) {
        boolean mayServe = readers.onEarlyRequest(reader)
                && isRegistered(reader)
                && queue.hasSurplus(context.currentParallelism());
        long lastVersion = publishProgress(List.of(reader));
        DeltaSourceSplit split = mayServe ? nextSplit(lastVersion) : null;
        if (split != null) {
            assign(reader, split);
            if (config.isStreaming()) {
                readers.onServedEarly(reader);
            }
        }
        // The reader's earlier split is finished, which may be news for the waiting readers.
        assignSplits();
    }

    private void assignSplits() {
        long lastVersion = publishProgress(config.needsGlobalProgress() ? readers.waiting() : List.of());
        Integer reader;
        do {
            reader = readers.longestWaiting();
        } while (reader != null && assignSplit(reader, lastVersion));
        planAhead();
    }

    /** Updates the metrics, and sends the progress to some readers. Returns the last version that may be assigned. */
    private long publishProgress(List<Integer> receivers) {
        BacklogStats queued = queue.backlog();
        BacklogStats unfinished = queued.plus(readers.backlog());
        long firstOpen = firstOpenVersion(unfinished);
        Long unplanned = planner.unplannedSnapshotBytes();
        metrics.updateBacklog(planner.status().newestVersion(), queued, unfinished);
        reporter.update(
                firstOpen,
                !config.isStreaming() || readers.haveAllRequested(context.currentParallelism()),
                unplanned == null ? null : unplanned + unfinished.snapshotBytes(),
                config.execution());
        if (config.needsGlobalProgress()) {
            GlobalProgressEvent progress = currentProgress(firstOpen - 1, unfinished);
            for (int reader : receivers) {
                if (isRegistered(reader) && readers.recordSent(reader, progress)) {
                    context.sendEventToSourceReader(reader, progress);
                }
            }
        }
        return spec.isChangelog() ? firstOpen + MAX_VERSION_LEAD : Long.MAX_VALUE;
    }

    /** This avoids {@code registeredReaders}, which copies the map of all readers. */
    private boolean isRegistered(int reader) {
        return !context.registeredReadersOfAttempts()
                .getOrDefault(reader, Map.of())
                .isEmpty();
    }

    /** Returns false if the reader must keep waiting. All other readers must then wait too. */
    private boolean assignSplit(int reader, long lastVersion) {
        if (!isRegistered(reader)) {
            readers.onFailure(reader);
            return true;
        }
        DeltaSourceSplit split = nextSplit(lastVersion);
        if (split != null) {
            assign(reader, split);
        } else if (queue.isEmpty() && planner.status().remaining() == PlanningStatus.Remaining.END) {
            readers.onNoMoreSplits(reader);
            context.signalNoMoreSplits(reader);
        } else {
            return false;
        }
        return true;
    }

    private @Nullable DeltaSourceSplit nextSplit(long lastVersion) {
        if (queue.isEmpty() || queue.firstVersion() > lastVersion || !planner.isLogChecked()) {
            return null;
        }
        int parallelism = context.currentParallelism();
        // A changelog's split leaves enough of the lead for two splits of every reader.
        long lastInSplit = spec.isChangelog()
                ? Math.min(lastVersion, queue.firstVersion() + MAX_VERSION_LEAD / (2L * parallelism))
                : lastVersion;
        return queue.poll(parallelism, lastInSplit);
    }

    private void assign(int reader, DeltaSourceSplit split) {
        readers.onAssigned(reader, split);
        if (config.isStreaming()) {
            acks.onAssigned(reader, split);
        }
        watermarks.onAssigned(split);
        context.assignSplit(split, reader);
    }

    private GlobalProgressEvent currentProgress(long completeVersion, BacklogStats unfinished) {
        if (!readers.haveAllRequested(context.currentParallelism())) {
            return GlobalProgressEvent.START;
        }
        return new GlobalProgressEvent(
                spec.isChangelog() ? completeVersion : VersionWatermark.NONE,
                watermarks.current(
                        completeVersion,
                        Math.min(unfinished.minEventTime(), planner.status().minEventTime())),
                config.watermarks() != null
                        && unfinished.files() == 0
                        && planner.status().remaining() == PlanningStatus.Remaining.NOTHING_YET);
    }

    private void planAhead() {
        planner.planIfNeeded(queue.plannedCount() < ScanPlanner.MAX_FILES);
    }

    private void onPlanned(PlanningResult result) {
        reporter.onPlanned(result);
        queue.addPlanned(result.files());
        if (result.failure() != null) {
            failAfterDelivery(result.failure());
        }
        assignSplits();
    }

    private void failAfterDelivery(DeltaReadException failure) {
        boolean hasNothingToDeliver = queue.nextId() == 0 && queue.isEmpty();
        if (hasNothingToDeliver || planner.position().isInSnapshot() || !config.isStreaming()) {
            throw JobFailures.toJobFailure(failure);
        }
        LOG.warn("The job will fail once the earlier commits are delivered. {}", failure.getMessage());
        DeferredFailure started = new DeferredFailure(failure);
        deferredFailure = started;
        every(
                DeferredFailure.TICK,
                () -> started.tick(
                        config.execution(),
                        queue.isEmpty()
                                && readers.haveAllRequested(context.currentParallelism())
                                && readers.backlog().files() == 0));
    }

    @Override
    public EnumeratorState snapshotState(long checkpointId) {
        if (deferredFailure != null) {
            deferredFailure.beginCheckpoint(checkpointId);
        }
        return new EnumeratorState(
                restored.snapshot(),
                planner.identity(),
                planner.position(),
                queue.planned(),
                queue.returned(),
                acks.onCheckpoint(checkpointId),
                queue.nextId(),
                restored.onChange(),
                restored.impliedEnd(),
                restored.query(),
                unfinishedSnapshot(),
                reporter.onCheckpoint(checkpointId));
    }

    /**
     * Returns null once the snapshot has been emitted. A restored reader may hold any split until it requests a new
     * one.
     */
    private @Nullable Long unfinishedSnapshot() {
        Long version = restored.unfinishedSnapshot();
        long firstOpen = firstOpenVersion(queue.backlog().plus(readers.backlog()));
        return version != null && version < firstOpen && readers.haveAllRequested(context.currentParallelism())
                ? null
                : version;
    }

    private long firstOpenVersion(BacklogStats unfinished) {
        return Math.min(planner.position().firstUnplannedVersion(), unfinished.firstVersion());
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
        acks.onCheckpointComplete(checkpointId);
        reporter.onCheckpointComplete(checkpointId);
        if (deferredFailure != null) {
            deferredFailure.completeCheckpoint(checkpointId);
        }
    }

    @Override
    public void close() throws IOException {
        planner.close();
    }
}
