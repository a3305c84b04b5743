package io.flinkdelta.source;

import io.flinkdelta.plan.FilePlanner;
import io.flinkdelta.plan.JoinKeys;
import io.flinkdelta.plan.Progress;
import io.flinkdelta.plan.SplitQueue;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Split;
import io.flinkdelta.state.EnumeratorState;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
 * Hands out the splits of one version as readers ask for them, and plans only a little ahead.
 *
 * <p>The coordinator thread owns all of this. A worker thread runs the planner, one call at a time,
 * and each call's files are adopted together with its cursor. So a Flink checkpoint never holds a
 * cursor without the files before it.
 */
final class SnapshotEnumerator
        implements SplitEnumerator<Split, EnumeratorState>,
                SupportsBatchSnapshot,
                SupportsHandleExecutionAttemptSourceEvent {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotEnumerator.class);

    private final SplitEnumeratorContext<Split> context;
    private final ScanSpec spec;
    private final BoundVersion snapshot;
    private final @Nullable JoinPruning joinPruning;
    private final FileTally tally;
    private final SplitQueue queue;
    private final Set<Integer> waitingReaders = new LinkedHashSet<>();
    private JoinKeys joinKeys = JoinKeys.ANY;
    private @Nullable FilePlanner planner;
    private Progress progress;
    private boolean isPlanning;

    SnapshotEnumerator(
            SplitEnumeratorContext<Split> context,
            ScanSpec spec,
            @Nullable JoinPruning joinPruning,
            EnumeratorState state) {
        this.context = context;
        this.spec = spec;
        snapshot = state.snapshot();
        progress = state.progress();
        this.joinPruning = joinPruning;
        tally = new FileTally(context.metricGroup());
        queue = new SplitQueue(snapshot, spec.splitSize(), state.nextSplitId());
        queue.addPlanned(state.planned());
        queue.addReturned(state.returned());
    }

    @Override
    public void start() {
        Failures.checkRestorable(spec, snapshot);
        // A join's keys come before the first reader does, or never.
        if (joinPruning == null) {
            planAhead();
        }
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        if (joinPruning != null && event instanceof DynamicFilteringInfo sent) {
            joinKeys = joinPruning.keysOf(sent);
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
        waitingReaders.add(subtask);
        serveReaders();
    }

    @Override
    public void addSplitsBack(List<Split> splits, int subtask) {
        // Its next attempt asks for itself.
        waitingReaders.remove(subtask);
        queue.addReturned(splits);
        serveReaders();
    }

    private void serveReaders() {
        for (Iterator<Integer> readers = waitingReaders.iterator(); readers.hasNext(); ) {
            int reader = readers.next();
            if (context.registeredReaders().containsKey(reader)) {
                Split split = queue.poll(context.currentParallelism());
                if (split != null) {
                    context.assignSplit(split, reader);
                } else if (progress instanceof Progress.Finished) {
                    context.signalNoMoreSplits(reader);
                } else {
                    break;
                }
            }
            readers.remove();
        }
        planAhead();
    }

    private void planAhead() {
        if (!isPlanning && !(progress instanceof Progress.Finished) && queue.plannedCount() < FilePlanner.MAX_FILES) {
            isPlanning = true;
            planner = planner != null ? planner : new FilePlanner(spec, snapshot, joinKeys, progress);
            context.callAsync(planner::next, this::adopt);
        }
    }

    private void adopt(FilePlanner.Step step, @Nullable Throwable failure) {
        if (failure != null) {
            // isPlanning stays set: the planner has lost files, and must not be asked again.
            throw Failures.toJobFailure(failure);
        }
        isPlanning = false;
        queue.addPlanned(step.slices());
        progress = step.progress();
        tally.add(step.fates());
        if (progress instanceof Progress.Finished) {
            LOG.info("Planned version {} of the Delta table at {}. {}", snapshot.version(), spec.table(), tally);
        }
        serveReaders();
    }

    @Override
    public EnumeratorState snapshotState(long checkpointId) {
        return new EnumeratorState(snapshot, progress, queue.planned(), queue.returned(), queue.nextId());
    }

    @Override
    public void close() throws IOException {
        if (planner != null) {
            planner.close();
        }
    }
}
