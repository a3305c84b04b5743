package io.flinkdelta.flink.source.enumerator;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.delta.scan.PlanningResult;
import io.flinkdelta.delta.scan.plan.ListingProgress;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.flink.source.runtime.Execution;
import io.flinkdelta.flink.source.state.EnumeratorState;
import io.flinkdelta.flink.source.state.Undelivered;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports where a scan is, in its metrics and in the log. The coordinator thread owns it. */
final class ProgressReporter {
    private static final Logger LOG = LoggerFactory.getLogger(ProgressReporter.class);

    static final Duration TICK = Duration.ofSeconds(5);
    private static final int TICKS_PER_LOG = 12;

    private final DeltaTable table;
    private final EnumeratorMetrics metrics;
    private final DeliveryTracker delivery;
    private final EnumeratorState start;

    /** The versions before this one were never read, neither by this job nor by the one that it was restored from. */
    private final long firstVersion;

    /** The first version of which readers may not have emitted every row. */
    private long firstUnemitted;

    private long snapshotBytesLeft;
    private long ticks;

    ProgressReporter(DeltaTable table, EnumeratorMetrics metrics, EnumeratorState start) {
        this.table = table;
        this.metrics = metrics;
        this.start = start;
        delivery = metrics.delivery();
        // State of format 3 does not say what its readers hold.
        Undelivered first = Objects.requireNonNullElse(start.undelivered(), new Undelivered(0, null));
        boolean isNew = start.nextSplitId() == 0 && start.position().progress() instanceof ListingProgress.NotStarted;
        firstVersion = Objects.requireNonNullElse(
                start.unfinishedSnapshot(), isNew ? start.position().version() : 0);
        firstUnemitted = first.version();
        snapshotBytesLeft = start.unfinishedSnapshot() == null ? 0 : EnumeratorMetrics.UNKNOWN;
        delivery.restart(first);
    }

    void onStart() {
        if (start.unfinishedSnapshot() != null) {
            delivery.onCommit(firstVersion, System.currentTimeMillis());
        }
        publish();
        LOG.info("Starting to read the Delta table at {}. {}", table, describe());
    }

    void onPlanned(PlanningResult result) {
        delivery.onNewestVersion(result.status().newestVersion(), System.currentTimeMillis());
        long last = -1;
        for (PlannedSlice file : result.files()) {
            if (!file.isOfSnapshot() && file.version().version() != last) {
                last = file.version().version();
                delivery.onCommit(last, requireNonNull(file.version().commitTime()));
            }
        }
    }

    /**
     * Updates the metrics.
     *
     * @param knowsAllSplits false while a restored reader may hold splits from the last checkpoint
     * @param snapshotBytes what is left of the snapshot, or null if that is not known
     */
    void update(long firstOpenVersion, boolean knowsAllSplits, @Nullable Long snapshotBytes, Execution execution) {
        firstUnemitted = knowsAllSplits ? firstOpenVersion : Math.min(firstOpenVersion, delivery.firstUndelivered());
        if (execution != Execution.CHECKPOINTED) {
            delivery.deliverBefore(firstUnemitted);
        }
        snapshotBytesLeft =
                !isInSnapshot() ? 0 : snapshotBytes == null ? EnumeratorMetrics.UNKNOWN : Math.max(1, snapshotBytes);
        publish();
    }

    private void publish() {
        metrics.updatePosition(
                firstUnemitted, lastBefore(firstUnemitted), lastBefore(delivery.firstUndelivered()), snapshotBytesLeft);
    }

    private long lastBefore(long version) {
        return version > firstVersion ? version - 1 : EnumeratorMetrics.UNKNOWN;
    }

    private boolean isInSnapshot() {
        return start.unfinishedSnapshot() != null && firstUnemitted <= firstVersion;
    }

    /** Flink does not tell an enumerator which of its checkpoints are savepoints. */
    Undelivered onCheckpoint(long id) {
        LOG.info("Storing checkpoint or savepoint {} for the Delta table at {}. {}", id, table, describe());
        return delivery.onCheckpoint(id, firstUnemitted);
    }

    void onCheckpointComplete(long id) {
        delivery.onCheckpointComplete(id);
        publish();
    }

    void tick() {
        if (++ticks % TICKS_PER_LOG == 0 && isInSnapshot()) {
            LOG.info("Reading the Delta table at {}. {}", table, describe());
        }
    }

    private String describe() {
        if (isInSnapshot()) {
            return "The snapshot of version %d is not delivered yet%s."
                    .formatted(
                            firstVersion,
                            snapshotBytesLeft < 0
                                    ? ""
                                    : ", and %,d bytes of its files are left".formatted(snapshotBytesLeft));
        } else if (firstUnemitted > firstVersion) {
            return "It is delivered through version %d.".formatted(firstUnemitted - 1);
        }
        return start.undelivered() == null
                ? "The state does not say which version was delivered last."
                : "Nothing is delivered yet, and version %d is next.".formatted(firstUnemitted);
    }
}
