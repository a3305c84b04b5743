package io.flinkdelta.flink.source.enumerator;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.flinkdelta.delta.scan.PlanningResult;
import io.flinkdelta.delta.scan.plan.FilePruningResult;
import io.flinkdelta.flink.source.changelog.VersionWatermark;
import io.flinkdelta.flink.source.split.BacklogStats;
import java.util.EnumMap;
import java.util.Map;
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
    private final Counter seen = new ThreadSafeSimpleCounter();
    private final Map<FilePruningResult, Counter> byResult = new EnumMap<>(FilePruningResult.class);
    private final Counter skippedCommits = new ThreadSafeSimpleCounter();

    private volatile long currentVersion = VersionWatermark.NONE;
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
        group.gauge("versionLag", () -> Math.max(0, latestVersion - currentVersion));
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

    void update(long completeVersion, long newestVersion, BacklogStats queued, BacklogStats unfinished) {
        currentVersion = completeVersion;
        latestVersion = newestVersion;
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
