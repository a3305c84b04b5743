package io.flinkdelta.source;

import io.flinkdelta.plan.Load;
import io.flinkdelta.split.Split;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the enumerator knows of its readers. One asks for a split only when it has none, so a request also says that its
 * last split is finished. Until its first request, a reader may have restored splits of any version and time. The
 * coordinator thread owns this.
 */
final class Readers {
    private final Set<Integer> waiting = new LinkedHashSet<>();
    private final Set<Integer> heardFrom = new HashSet<>();
    private final Map<Integer, Load> busy = new HashMap<>();
    private final Map<Integer, Frontier> told = new HashMap<>();

    void ask(int reader) {
        waiting.add(reader);
        heardFrom.add(reader);
        busy.remove(reader);
    }

    /** For a reader that has failed. Its next attempt asks for itself. */
    void forget(int reader) {
        waiting.remove(reader);
        heardFrom.remove(reader);
        busy.remove(reader);
        told.remove(reader);
    }

    /** The one that has waited longest first. */
    List<Integer> waiting() {
        return List.copyOf(waiting);
    }

    void give(int reader, Split split) {
        waiting.remove(reader);
        busy.put(reader, Load.of(split));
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
        return busy.values().stream().reduce(Load.NONE, Load::plus);
    }
}
