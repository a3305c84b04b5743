package io.flinkdelta.source;

import io.flinkdelta.changelog.VersionMark;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.plan.FilePlanner;
import io.flinkdelta.plan.Load;
import io.flinkdelta.plan.Outlook;
import io.flinkdelta.plan.SplitQueue;
import io.flinkdelta.plan.Step;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Split;
import io.flinkdelta.state.EnumeratorState;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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
 * Hands out splits in the order of their versions as readers ask for them, and plans only a little ahead.
 * The coordinator thread owns it.
 */
final class Enumerator
        implements SplitEnumerator<Split, EnumeratorState>,
                SupportsBatchSnapshot,
                SupportsHandleExecutionAttemptSourceEvent {
    private static final Logger LOG = LoggerFactory.getLogger(Enumerator.class);

    /** How many versions a changelog's readers may be ahead of the slowest. The sequencer holds their rows. */
    private static final int MOST_LEAD = 32;

    private final SplitEnumeratorContext<Split> context;
    private final ScanSpec spec;
    private final Delivery delivery;
    private final @Nullable JoinPruning joinPruning;
    private final EnumeratorMetrics metrics;
    private final EnumeratorState stored;
    private final EnumeratorState restored;
    private final SplitQueue queue;
    private final Readers readers = new Readers();
    private final Watermarks watermarks;
    private final Handovers handovers;
    private final Planning planning;

    /** Set once the planner has met a commit that the stream cannot pass. */
    private @Nullable Drain drain;

    Enumerator(
            SplitEnumeratorContext<Split> context,
            ScanSpec spec,
            Delivery delivery,
            @Nullable JoinPruning joinPruning,
            EnumeratorMetrics metrics,
            EnumeratorState state) {
        this.context = context;
        this.spec = spec;
        this.delivery = delivery;
        this.joinPruning = joinPruning;
        this.metrics = metrics;
        stored = state;
        restored = Restore.adapt(state, spec);
        planning = new Planning(context, spec, restored, metrics, this::adopt);
        queue = new SplitQueue(spec.splitSize(), restored.nextSplitId());
        queue.addPlanned(restored.planned());
        queue.addReturned(restored.returned());
        handovers = new Handovers(restored.unconfirmed());
        watermarks = new Watermarks(spec.isChangelog());
        watermarks.noteRestore(planning.position());
    }

    @Override
    public void start() {
        // Not in the constructor: Flink loses a failure of the restore itself, and the job hangs.
        Restore.check(stored, spec);
        metrics.register(context.metricGroup());
        if (spec.course() != null) {
            every(spec.course().pollInterval(), () -> {
                planning.requestPoll();
                planAhead();
            });
        }
        // A join's keys come before the first reader does, or never.
        if (joinPruning == null) {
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
            handovers.confirm(subtask);
        } else if (event instanceof RestoredSplitsEvent reader) {
            queue.addReturned(handovers.report(subtask, reader.ids(), context.currentParallelism()));
            serveReaders();
        } else if (event instanceof SeenWatermark seen) {
            watermarks.see(seen.watermark());
        } else if (joinPruning != null && event instanceof DynamicFilteringInfo sent) {
            planning.pruneBy(joinPruning.keysOf(sent));
        }
    }

    @Override
    public void handleSourceEvent(int subtask, int attempt, SourceEvent event) {
        handleSourceEvent(subtask, event);
    }

    @Override
    public void addReader(int subtask) {
        // Readers ask for their splits.
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        readers.ask(subtask);
        serveReaders();
    }

    @Override
    public void addSplitsBack(List<Split> splits, int subtask) {
        readers.forget(subtask);
        handovers.reset(subtask, splits);
        queue.addReturned(splits);
        watermarks.noteRestore(planning.position());
        if (drain != null) {
            drain.restart();
        }
        serveReaders();
    }

    private void serveReaders() {
        Load queued = queue.load();
        Load unfinished = queued.plus(readers.load());
        long firstOpen = firstOpenVersion(unfinished);
        metrics.update(firstOpen - 1, planning.outlook().newestVersion(), queued, unfinished);
        if (delivery.needsFrontier()) {
            tellWaitingReaders(frontier(firstOpen - 1, unfinished));
        }
        long lastVersion = spec.isChangelog() ? firstOpen + MOST_LEAD : Long.MAX_VALUE;
        Integer reader;
        do {
            reader = readers.longestWaiting();
        } while (reader != null && serve(reader, lastVersion));
        planAhead();
    }

    private void tellWaitingReaders(Frontier frontier) {
        for (int reader : readers.waiting()) {
            if (isRegistered(reader) && readers.tell(reader, frontier)) {
                context.sendEventToSourceReader(reader, frontier);
            }
        }
    }

    /** Not by {@code registeredReaders}, which copies them all. */
    private boolean isRegistered(int reader) {
        return !context.registeredReadersOfAttempts()
                .getOrDefault(reader, Map.of())
                .isEmpty();
    }

    /** Returns false if the reader must go on waiting. Then so must all. */
    private boolean serve(int reader, long lastVersion) {
        if (!isRegistered(reader)) {
            readers.forget(reader);
            return true;
        }
        Split split = queue.firstVersion() > lastVersion || !planning.isLogChecked()
                ? null
                : queue.poll(context.currentParallelism());
        if (split != null) {
            readers.give(reader, split);
            if (delivery.isStreaming()) {
                handovers.give(reader, split);
            }
            watermarks.noteAssigned(split);
            context.assignSplit(split, reader);
        } else if (queue.isEmpty() && planning.outlook().ahead() == Outlook.Ahead.END) {
            readers.dismiss(reader);
            context.signalNoMoreSplits(reader);
        } else {
            return false;
        }
        return true;
    }

    private Frontier frontier(long completeVersion, Load unfinished) {
        if (!readers.areAllHeardFrom(context.currentParallelism())) {
            return Frontier.START;
        }
        return new Frontier(
                spec.isChangelog() ? completeVersion : VersionMark.NONE,
                watermarks.current(
                        completeVersion,
                        Math.min(unfinished.earliest(), planning.outlook().earliest())),
                delivery.watermarks() != null
                        && unfinished.files() == 0
                        && planning.outlook().ahead() == Outlook.Ahead.NOTHING_YET);
    }

    private void planAhead() {
        planning.advance(queue.plannedCount() < FilePlanner.MAX_FILES);
    }

    private void adopt(Step step) {
        queue.addPlanned(step.files());
        if (step.fault() != null) {
            failAfterDelivery(step.fault());
        }
        serveReaders();
    }

    private void failAfterDelivery(DeltaReadException fault) {
        boolean hasNothingToDeliver = queue.nextId() == 0 && queue.isEmpty();
        if (hasNothingToDeliver || planning.position().isInSnapshot() || !delivery.isStreaming()) {
            throw Failures.toJobFailure(fault);
        }
        LOG.warn("The job will fail once the earlier commits are delivered. {}", fault.getMessage());
        Drain started = new Drain(fault, delivery.execution() == Delivery.Execution.CHECKPOINTED);
        drain = started;
        every(
                Drain.TICK,
                () -> started.tick(queue.isEmpty()
                        && readers.areAllHeardFrom(context.currentParallelism())
                        && readers.load().files() == 0));
    }

    @Override
    public EnumeratorState snapshotState(long checkpointId) {
        if (drain != null) {
            drain.beginCheckpoint(checkpointId);
        }
        return new EnumeratorState(
                restored.snapshot(),
                planning.identity(),
                planning.position(),
                queue.planned(),
                queue.returned(),
                handovers.checkpoint(checkpointId),
                queue.nextId(),
                restored.onChange(),
                restored.impliedEnd(),
                restored.query(),
                unfinishedSnapshot());
    }

    /** A reader that has not asked for a split since it was restored may have any. */
    private @Nullable Long unfinishedSnapshot() {
        Long version = restored.unfinishedSnapshot();
        long firstOpen = firstOpenVersion(queue.load().plus(readers.load()));
        return version != null && version < firstOpen && readers.areAllHeardFrom(context.currentParallelism())
                ? null
                : version;
    }

    private long firstOpenVersion(Load unfinished) {
        return Math.min(planning.position().firstUnplanned(), unfinished.firstVersion());
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
        handovers.completeCheckpoint(checkpointId);
        if (drain != null) {
            drain.completeCheckpoint(checkpointId);
        }
    }

    @Override
    public void close() throws IOException {
        planning.close();
    }
}
