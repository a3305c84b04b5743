package io.flinkdelta.flink.source.enumerator;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.flinkdelta.delta.scan.PlanningResult;
import io.flinkdelta.delta.scan.plan.FilePruningResult;
import io.flinkdelta.flink.source.split.BacklogStats;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;

/**
 * The enumerator's metrics. The coordinator thread writes them, and the reporter's thread reads them.
 *
 * <p>This object outlives an enumerator, because after a global failover Flink keeps the metrics that the first
 * enumerator registered.
 */
@Internal
public final class EnumeratorMetrics {
    /** The value of a gauge that has none yet. */
    static final long UNKNOWN = -1;

    private final DeliveryTracker delivery = new DeliveryTracker();
    private final Counter seen = new ThreadSafeSimpleCounter();
    private final Map<FilePruningResult, Counter> byResult = new EnumMap<>(FilePruningResult.class);
    private final Counter skippedCommits = new ThreadSafeSimpleCounter();

    private volatile long firstUnemitted;
    private volatile long currentVersion = UNKNOWN;
    private volatile long deliveredVersion = UNKNOWN;
    private volatile long snapshotBytesLeft;
    private volatile long lastPollNanos = System.nanoTime();
    private volatile boolean isPolling;
    private volatile long latestVersion;
    private volatile long unassigned;
    private volatile BacklogStats pending = BacklogStats.NONE;

    public EnumeratorMetrics() {
        for (FilePruningResult pruningResult : FilePruningResult.values()) {
            byResult.put(pruningResult, new ThreadSafeSimpleCounter());
        }
    }

    void register(SplitEnumeratorMetricGroup group) {
        group.counter("numFilesSeen", seen);
        byResult.forEach((pruningResult, counter) -> group.counter(pruningResult.metric(), counter));
        group.counter("numCommitsSkipped", skippedCommits);
        group.setUnassignedSplitsGauge(() -> unassigned);
        group.gauge("currentVersion", () -> currentVersion);
        group.gauge("latestVersion", () -> latestVersion);
        group.gauge("versionLag", () -> Math.max(0, latestVersion + 1 - firstUnemitted));
        group.gauge("deliveredVersion", () -> deliveredVersion);
        group.gauge("oldestUndeliveredAge", () -> delivery.age(System.currentTimeMillis()));
        group.gauge(
                "timeSinceLastPoll",
                () -> isPolling ? TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastPollNanos) : 0);
        group.gauge("snapshotBytesLeft", () -> snapshotBytesLeft);
        group.gauge("pendingFiles", () -> pending.files());
        group.gauge("pendingBytes", () -> pending.bytes());
    }

    void count(PlanningResult result) {
        result.pruningResults().forEach((pruningResult, count) -> {
            seen.inc(count);
            requireNonNull(byResult.get(pruningResult)).inc(count);
        });
        skippedCommits.inc(result.skippedCommits());
    }

    DeliveryTracker delivery() {
        return delivery;
    }

    void onPoll() {
        lastPollNanos = System.nanoTime();
    }

    void setPolling(boolean polls) {
        isPolling = polls;
    }

    void updatePosition(long firstUnemittedVersion, long emitted, long delivered, long bytesOfSnapshot) {
        firstUnemitted = firstUnemittedVersion;
        currentVersion = emitted;
        deliveredVersion = delivered;
        snapshotBytesLeft = bytesOfSnapshot;
    }

    /** A restarted enumerator does not know the newest version until its first poll. */
    void updateBacklog(long newestVersion, BacklogStats queued, BacklogStats unfinished) {
        latestVersion = Math.max(newestVersion, delivery.newestSeen());
        unassigned = queued.files();
        pending = unfinished;
    }

    /** Summarises the pruning results for a log message. */
    String describeFiles() {
        return byResult.entrySet().stream()
                .map(entry -> entry.getValue().getCount() + " " + entry.getKey().phrase())
                .collect(joining(", ", seen.getCount() + " files seen: ", ""));
    }
}
