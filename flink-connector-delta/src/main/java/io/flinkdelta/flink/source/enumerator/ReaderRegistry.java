package io.flinkdelta.flink.source.enumerator;

import io.flinkdelta.flink.source.event.GlobalProgressEvent;
import io.flinkdelta.flink.source.split.BacklogStats;
import io.flinkdelta.flink.source.split.BacklogTracker;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which readers are waiting and which are busy. A reader requests a split only when it has none, so a request
 * also means that its previous splits are finished. An early request means that all but its last are. Before its first
 * request, a reader may hold restored splits of any version and event time. The coordinator thread owns this.
 */
final class ReaderRegistry {
    private final Set<Integer> waiting = new LinkedHashSet<>();
    private final Set<Integer> requested = new HashSet<>();
    private final Map<Integer, Deque<BacklogStats>> busy = new HashMap<>();
    private final BacklogTracker unfinished = new BacklogTracker();
    private final Map<Integer, GlobalProgressEvent> lastSent = new HashMap<>();

    /** The readers that have not confirmed a split which they were sent early. */
    private final Set<Integer> servedEarly = new HashSet<>();

    /** A request that has crossed an early split on its way is answered by that split. */
    void onSplitRequest(int reader) {
        if (servedEarly.contains(reader)) {
            release(reader, 1);
            return;
        }
        waiting.add(reader);
        requested.add(reader);
        release(reader, 0);
    }

    /**
     * Returns whether the reader may be given a second split. It must have one, so it has not been told that there are
     * no more.
     */
    boolean onEarlyRequest(int reader) {
        release(reader, 1);
        return busy.containsKey(reader) && waiting.isEmpty();
    }

    /**
     * Call it only if readers confirm their splits. Without that, the backlog may be too low, which in batch only
     * affects metrics.
     */
    void onServedEarly(int reader) {
        servedEarly.add(reader);
    }

    void onAck(int reader) {
        servedEarly.remove(reader);
    }

    /** Forgets a failed reader. Its next attempt makes its own request. */
    void onFailure(int reader) {
        waiting.remove(reader);
        requested.remove(reader);
        servedEarly.remove(reader);
        release(reader, 0);
        lastSent.remove(reader);
    }

    /** Counts a reader's splits as finished, except for the last {@code kept}. */
    private void release(int reader, int kept) {
        Deque<BacklogStats> splits = kept == 0 ? busy.remove(reader) : busy.get(reader);
        while (splits != null && splits.size() > kept) {
            unfinished.remove(splits.removeFirst());
        }
    }

    @Nullable Integer longestWaiting() {
        return waiting.isEmpty() ? null : waiting.iterator().next();
    }

    List<Integer> waiting() {
        return List.copyOf(waiting);
    }

    void onAssigned(int reader, DeltaSourceSplit split) {
        waiting.remove(reader);
        BacklogStats backlog = BacklogStats.of(split);
        busy.computeIfAbsent(reader, unused -> new ArrayDeque<>(2)).add(backlog);
        unfinished.add(backlog);
    }

    void onNoMoreSplits(int reader) {
        waiting.remove(reader);
    }

    /** Records the progress that is sent to a reader. Returns false if the reader already has it. */
    boolean recordSent(int reader, GlobalProgressEvent progress) {
        return !progress.equals(lastSent.put(reader, progress));
    }

    boolean haveAllRequested(int parallelism) {
        return requested.size() == parallelism;
    }

    /** Returns the total of the assigned splits that are not finished. */
    BacklogStats backlog() {
        return unfinished.sum();
    }
}
