package io.flinkdelta.flink.source.enumerator;

import io.flinkdelta.flink.source.event.GlobalProgressEvent;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/** Lets a test decide when the worker thread runs, and when its result reaches the coordinator. */
final class FakeEnumeratorContext implements SplitEnumeratorContext<DeltaSourceSplit> {
    final List<DeltaSourceSplit> assigned = new ArrayList<>();
    final Set<Integer> toldNoMore = new HashSet<>();
    final Map<Integer, GlobalProgressEvent> progress = new HashMap<>();
    private final List<Runnable> periodic = new ArrayList<>();
    private final Deque<Runnable> steps = new ArrayDeque<>();

    /** Runs a call or its handler. Returns false when neither waits. */
    boolean step() {
        Runnable next = steps.poll();
        if (next != null) {
            next.run();
        }
        return next != null;
    }

    @Override
    public <T> void callAsync(Callable<T> call, BiConsumer<T, Throwable> handler) {
        steps.add(() -> {
            try {
                T result = call.call();
                steps.add(() -> handler.accept(result, null));
            } catch (Exception e) {
                steps.add(() -> handler.accept(null, e));
            }
        });
    }

    @Override
    public <T> void callAsync(Callable<T> call, BiConsumer<T, Throwable> handler, long delay, long period) {
        periodic.add(() -> callAsync(call, handler));
    }

    /** Lets each periodic call come due. */
    void tick() {
        List.copyOf(periodic).forEach(Runnable::run);
    }

    @Override
    public int currentParallelism() {
        return 2;
    }

    @Override
    public Map<Integer, ReaderInfo> registeredReaders() {
        return Map.of(0, new ReaderInfo(0, "localhost"), 1, new ReaderInfo(1, "localhost"));
    }

    @Override
    public Map<Integer, Map<Integer, ReaderInfo>> registeredReadersOfAttempts() {
        return Map.of(0, Map.of(0, new ReaderInfo(0, "localhost")), 1, Map.of(0, new ReaderInfo(1, "localhost")));
    }

    @Override
    public void assignSplits(SplitsAssignment<DeltaSourceSplit> assignment) {
        assignment.assignment().values().forEach(assigned::addAll);
    }

    @Override
    public void signalNoMoreSplits(int subtask) {
        toldNoMore.add(subtask);
    }

    @Override
    public SplitEnumeratorMetricGroup metricGroup() {
        return UnregisteredMetricsGroup.createSplitEnumeratorMetricGroup();
    }

    @Override
    public void sendEventToSourceReader(int subtask, SourceEvent event) {
        progress.put(subtask, (GlobalProgressEvent) event);
    }

    @Override
    public void runInCoordinatorThread(Runnable runnable) {
        steps.add(runnable);
    }
}
