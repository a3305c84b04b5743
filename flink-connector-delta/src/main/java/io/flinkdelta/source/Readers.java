package io.flinkdelta.source;

import io.flinkdelta.plan.Load;
import io.flinkdelta.plan.Tally;
import io.flinkdelta.split.Split;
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
final class Readers {
    private final Set<Integer> waiting = new LinkedHashSet<>();
    private final Set<Integer> heardFrom = new HashSet<>();
    private final Map<Integer, Load> busy = new HashMap<>();
    private final Tally unfinished = new Tally();
    private final Map<Integer, Frontier> told = new HashMap<>();

    void ask(int reader) {
        waiting.add(reader);
        heardFrom.add(reader);
        release(reader);
    }

    /** For a reader that has failed. Its next attempt asks for itself. */
    void forget(int reader) {
        waiting.remove(reader);
        heardFrom.remove(reader);
        release(reader);
        told.remove(reader);
    }

    private void release(int reader) {
        Load load = busy.remove(reader);
        if (load != null) {
            unfinished.remove(load);
        }
    }

    @Nullable Integer longestWaiting() {
        return waiting.isEmpty() ? null : waiting.iterator().next();
    }

    List<Integer> waiting() {
        return List.copyOf(waiting);
    }

    void give(int reader, Split split) {
        waiting.remove(reader);
        Load load = Load.of(split);
        busy.put(reader, load);
        unfinished.add(load);
    }

    void dismiss(int reader) {
        waiting.remove(reader);
    }

    /** Notes that a reader is told of a frontier, and returns whether that is news to it. */
    boolean tell(int reader, Frontier frontier) {
        return !frontier.equals(told.put(reader, frontier));
    }

    boolean areAllHeardFrom(int parallelism) {
        return heardFrom.size() == parallelism;
    }

    /** The splits that they were given and have not finished. */
    Load load() {
        return unfinished.sum();
    }
}
