package io.flinkdelta.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.flinkdelta.changelog.VersionMark;
import io.flinkdelta.plan.Fate;
import io.flinkdelta.plan.Load;
import io.flinkdelta.plan.Step;
import java.util.EnumMap;
import java.util.Map;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;

/**
 * What the enumerator reports. The coordinator thread writes it, and another reads it.
 *
 * <p>It outlasts an enumerator, because after a global failover Flink keeps the metrics that the first one registered.
 */
final class EnumeratorMetrics {
    private final Counter seen = new ThreadSafeSimpleCounter();
    private final Map<Fate, Counter> byFate = new EnumMap<>(Fate.class);
    private final Counter skippedCommits = new ThreadSafeSimpleCounter();

    private volatile long currentVersion = VersionMark.NONE;
    private volatile long latestVersion;
    private volatile long unassigned;
    private volatile Load pending = Load.NONE;

    EnumeratorMetrics() {
        for (Fate fate : Fate.values()) {
            byFate.put(fate, new ThreadSafeSimpleCounter());
        }
    }

    void register(SplitEnumeratorMetricGroup group) {
        group.counter("numFilesSeen", seen);
        byFate.forEach((fate, counter) -> group.counter(fate.metric(), counter));
        group.counter("numCommitsSkipped", skippedCommits);
        group.setUnassignedSplitsGauge(() -> unassigned);
        group.gauge("currentVersion", () -> currentVersion);
        group.gauge("latestVersion", () -> latestVersion);
        group.gauge("versionLag", () -> Math.max(0, latestVersion - currentVersion));
        group.gauge("pendingFiles", () -> pending.files());
        group.gauge("pendingBytes", () -> pending.bytes());
    }

    void count(Step step) {
        step.fates().forEach((fate, count) -> {
            seen.inc(count);
            requireNonNull(byFate.get(fate)).inc(count);
        });
        skippedCommits.inc(step.skippedCommits());
    }

    void update(long completeVersion, long newestVersion, Load queued, Load unfinished) {
        currentVersion = completeVersion;
        latestVersion = newestVersion;
        unassigned = queued.files();
        pending = unfinished;
    }

    /** What became of the files, for the log. */
    String describeFiles() {
        return byFate.entrySet().stream()
                .map(entry -> entry.getValue().getCount() + " " + entry.getKey().phrase())
                .collect(joining(", ", seen.getCount() + " files seen: ", ""));
    }
}
