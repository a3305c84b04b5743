package io.flinkdelta.flink.source.enumerator;

import io.flinkdelta.flink.source.event.GlobalProgressEvent;
import io.flinkdelta.flink.source.split.BacklogStats;
import io.flinkdelta.flink.source.split.BacklogTracker;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which readers are waiting and which are busy. A reader requests a split only when it has none, so a request
 * also means that its previous split is finished. Before its first request, a reader may hold restored splits of any
 * version and event time. The coordinator thread owns this.
 */
final class ReaderRegistry {
    private final Set<Integer> waiting = new LinkedHashSet<>();
    private final Set<Integer> requested = new HashSet<>();
    private final Map<Integer, BacklogStats> busy = new HashMap<>();
    private final BacklogTracker unfinished = new BacklogTracker();
    private final Map<Integer, GlobalProgressEvent> lastSent = new HashMap<>();

    void onSplitRequest(int reader) {
        waiting.add(reader);
        requested.add(reader);
        release(reader);
    }

    /** Forgets a failed reader. Its next attempt makes its own request. */
    void onFailure(int reader) {
        waiting.remove(reader);
        requested.remove(reader);
        release(reader);
        lastSent.remove(reader);
    }

    private void release(int reader) {
        BacklogStats backlog = busy.remove(reader);
        if (backlog != null) {
            unfinished.remove(backlog);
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
        busy.put(reader, backlog);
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
