package io.flinkdelta.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.flinkdelta.plan.Fate;
import java.util.EnumMap;
import java.util.Map;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/** Counts what became of a scan's files, as metrics and for the log. The coordinator thread owns it. */
final class FileTally {
    private final Counter seen;
    private final Map<Fate, Counter> byFate = new EnumMap<>(Fate.class);

    FileTally(MetricGroup metrics) {
        seen = metrics.counter("numFilesSeen");
        for (Fate fate : Fate.values()) {
            byFate.put(fate, metrics.counter(fate.metric()));
        }
    }

    void add(Map<Fate, Integer> files) {
        files.forEach((fate, count) -> {
            seen.inc(count);
            requireNonNull(byFate.get(fate)).inc(count);
        });
    }

    @Override
    public String toString() {
        return byFate.entrySet().stream()
                .map(entry -> entry.getValue().getCount() + " " + entry.getKey().phrase())
                .collect(joining(", ", seen.getCount() + " files seen: ", ""));
    }
}
