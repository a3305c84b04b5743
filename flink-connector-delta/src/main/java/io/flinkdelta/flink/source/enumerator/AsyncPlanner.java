package io.flinkdelta.flink.source.enumerator;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.PlanningResult;
import io.flinkdelta.delta.scan.PlanningStatus;
import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.table.TableIdentity;
import io.flinkdelta.flink.source.runtime.InterruptibleWork;
import io.flinkdelta.flink.source.runtime.JobFailures;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.flink.source.state.EnumeratorState;
import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the {@link ScanPlanner} on Flink's worker thread, one step at a time, and keeps its latest position. A step's
 * files and its position are applied together, so a Flink checkpoint never holds a position without the files before
 * it. The coordinator thread owns this.
 */
final class AsyncPlanner implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(AsyncPlanner.class);

    private final SplitEnumeratorContext<DeltaSourceSplit> context;
    private final ScanSpec spec;
    private final EnumeratorState start;
    private final EnumeratorMetrics metrics;
    private final Consumer<PlanningResult> listener;

    private final InterruptibleWork work = new InterruptibleWork();
    private JoinKeyFilter joinKeys = JoinKeyFilter.ANY;
    private @Nullable ScanPlanner scanPlanner;
    private TableIdentity identity;
    private ScanPosition position;
    private PlanningStatus status;
    private boolean isBusy;
    private boolean isPollDue;
    private boolean isLogChecked;
    private boolean isCountDue;
    private boolean isCounted;

    /** The bytes of the snapshot's files that are not planned yet, or null if they have not been counted. */
    private @Nullable Long unplannedBytes;

    private record Step(
            PlanningResult result,
            boolean hasPolled,
            @Nullable Long unplannedBytes) {}

    AsyncPlanner(
            SplitEnumeratorContext<DeltaSourceSplit> context,
            ScanSpec spec,
            EnumeratorState start,
            EnumeratorMetrics metrics,
            Consumer<PlanningResult> listener) {
        this.context = context;
        this.spec = spec;
        this.start = start;
        this.metrics = metrics;
        this.listener = listener;
        identity = start.identity();
        position = start.position();
        status = PlanningStatus.unknown(spec.snapshot().version());
        isLogChecked = spec.incremental() == null;
        metrics.setPolling(spec.incremental() != null);
    }

    TableIdentity identity() {
        return identity;
    }

    ScanPosition position() {
        return position;
    }

    PlanningStatus status() {
        return status;
    }

    /** False until a stream's first step has verified that the log still belongs to its table. */
    boolean isLogChecked() {
        return isLogChecked;
    }

    /** Sets the join keys. This has no effect after the first step. */
    void pruneBy(JoinKeyFilter keys) {
        joinKeys = keys;
    }

    void requestPoll() {
        isPollDue = true;
    }

    /**
     * Has a later step count what is left of a snapshot, once. Returns whether planning has begun, so that a step may
     * start for it.
     */
    boolean requestCount() {
        isCountDue = !isCounted && position.isInSnapshot() && spec.pushdowns().limit() == ScanPushdowns.NO_LIMIT;
        return isCountDue && scanPlanner != null;
    }

    @Nullable Long unplannedSnapshotBytes() {
        return position.isInSnapshot() ? unplannedBytes : Long.valueOf(0);
    }

    /**
     * Starts a step if one is needed and none is running. {@code hasRoom} says whether the queue can take more files.
     */
    void planIfNeeded(boolean hasRoom) {
        boolean isWanted = isPollDue
                || isCountDue
                || !isLogChecked
                || status.isScanningEventTimes()
                || (hasRoom && status.remaining() == PlanningStatus.Remaining.FILES);
        if (isWanted && !isBusy && status.remaining() != PlanningStatus.Remaining.END) {
            boolean polls = isPollDue || !isLogChecked;
            boolean counts = isCountDue;
            isBusy = true;
            isPollDue = false;
            isCounted |= counts;
            isCountDue = false;
            ScanPlanner started = scanPlanner != null ? scanPlanner : newPlanner();
            scanPlanner = started;
            context.callAsync(() -> work.run(() -> step(started, polls, hasRoom, counts)), (result, failure) -> {
                if (failure != null) {
                    throw JobFailures.toJobFailure(failure);
                }
                result.ifPresent(this::apply);
            });
        }
    }

    /** Runs on the worker thread. */
    private Step step(ScanPlanner planner, boolean polls, boolean plans, boolean counts) throws IOException {
        PlanningResult result = planner.next(polls, plans);
        try {
            return new Step(
                    result,
                    polls,
                    counts && result.failure() == null && result.position().isInSnapshot()
                            ? planner.countUnplannedBytes()
                            : null);
        } catch (IOException | DeltaReadException e) {
            // If the fault lasts, planning reports it.
            LOG.warn("Cannot count what is left of the snapshot of the Delta table at {}", spec.table(), e);
            return new Step(result, polls, null);
        }
    }

    private ScanPlanner newPlanner() {
        return new ScanPlanner(
                spec,
                start.snapshot(),
                identity,
                joinKeys,
                position,
                Objects.requireNonNullElse(start.impliedEnd(), spec.lastVersion()));
    }

    /** After a failure, {@link #isBusy} stays set, because the planner has lost files and must not be called again. */
    private void apply(Step step) {
        PlanningResult result = step.result();
        metrics.count(result);
        if (step.hasPolled()) {
            metrics.onPoll();
        }
        if (result.status().remaining() == PlanningStatus.Remaining.END) {
            metrics.setPolling(false);
        }
        unplannedBytes = unplannedBytes == null
                ? step.unplannedBytes()
                : Long.valueOf(unplannedBytes
                        - result.files().stream()
                                .mapToLong(file -> file.slice().length())
                                .sum());
        if (position.isInSnapshot() && !result.position().isInSnapshot()) {
            LOG.info(
                    "Planned version {} of the Delta table at {}. {}",
                    position.version(),
                    spec.table(),
                    metrics.describeFiles());
        }
        identity = result.identity();
        position = result.position();
        status = result.status();
        isLogChecked = true;
        isBusy = result.failure() != null;
        listener.accept(result);
    }

    @Override
    public void close() throws IOException {
        work.stop();
        if (scanPlanner != null) {
            scanPlanner.close();
        }
    }
}
