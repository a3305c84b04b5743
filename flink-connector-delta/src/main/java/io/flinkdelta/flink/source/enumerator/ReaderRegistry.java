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
 * What the enumerator knows of its readers. One asks for a split only when it has none, so a request also says that its
 * last split is finished. Until its first request, a reader may have restored splits of any version and time. The
 * coordinator thread owns this.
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

    /** For a reader that has failed. Its next attempt asks for itself. */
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

    /** Notes that a reader is told of a frontier, and returns whether that is news to it. */
    boolean recordSent(int reader, GlobalProgressEvent progress) {
        return !progress.equals(lastSent.put(reader, progress));
    }

    boolean haveAllRequested(int parallelism) {
        return requested.size() == parallelism;
    }

    /** The splits that they were given and have not finished. */
    BacklogStats backlog() {
        return unfinished.sum();
    }
}
