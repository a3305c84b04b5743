package io.flinkdelta.plan;

import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Slice;
import io.flinkdelta.split.Split;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Planned files that wait for a reader. They are cut and bundled only when one asks, so that the
 * last splits of a scan can be small enough to keep every reader busy. Owned by one thread.
 */
@Internal
public final class SplitQueue {
    /** What opening a file costs, in bytes that could be read in that time. */
    private static final long OPEN_COST = 1 << 20;

    /** The same for a file that is only counted, which keeps a split of those from growing without end. */
    private static final long COUNTED_COST = 16 << 10;

    /** Each piece reads the footer, and the log may overstate a file's size by any amount. */
    private static final long MOST_PIECES = 256;

    /** This bound on one cost keeps the sum of overstated sizes from overflowing. */
    private static final long MOST_COST = 1L << 40;

    private final long targetSize;
    private final Deque<Planned> planned = new ArrayDeque<>();
    private final NavigableMap<Long, Split> returned = new TreeMap<>();
    private final Tally waiting = new Tally();
    private long plannedCost;
    private long nextId;

    public SplitQueue(long targetSize, long nextId) {
        this.targetSize = targetSize;
        this.nextId = nextId;
    }

    /** Takes files in the order of their versions. */
    public void addPlanned(List<Planned> files) {
        for (Planned file : files) {
            planned.add(file);
            count(file);
        }
    }

    private void count(Planned file) {
        plannedCost += cost(file.slice());
        waiting.add(Load.of(file));
    }

    /** Takes back splits, to be handed out before any new one and in their original order. */
    public void addReturned(List<Split> splits) {
        for (Split split : splits) {
            Split replaced = returned.put(split.id(), split);
            waiting.add(Load.of(split));
            if (replaced != null) {
                waiting.remove(Load.of(replaced));
            }
        }
    }

    public int plannedCount() {
        return planned.size();
    }

    public List<Planned> planned() {
        return List.copyOf(planned);
    }

    public List<Split> returned() {
        return List.copyOf(returned.values());
    }

    public long nextId() {
        return nextId;
    }

    public boolean isEmpty() {
        return planned.isEmpty() && returned.isEmpty();
    }

    /** The version of the next split, which is the lowest; {@link Long#MAX_VALUE} if there is none. */
    public long firstVersion() {
        if (!returned.isEmpty()) {
            return returned.firstEntry().getValue().snapshot().version();
        }
        return planned.isEmpty() ? Long.MAX_VALUE : planned.getFirst().version().version();
    }

    /** All that waits. */
    public Load load() {
        return waiting.sum();
    }

    /** The next split for one of so many readers, or null when nothing waits. */
    public @Nullable Split poll(int readers) {
        if (!returned.isEmpty()) {
            Split split = returned.pollFirstEntry().getValue();
            waiting.remove(Load.of(split));
            return split;
        }
        if (planned.isEmpty()) {
            return null;
        }
        long budget = Math.min(targetSize, plannedCost / readers);
        BoundVersion version = planned.getFirst().version();
        List<Slice> slices = new ArrayList<>();
        do {
            Slice slice = takeFirst();
            slices.add(slice);
            budget -= cost(slice);
        } while (!planned.isEmpty()
                && cost(planned.getFirst().slice()) <= budget
                && planned.getFirst().version().equals(version));
        return new Split(nextId++, version, slices, 0);
    }

    /** A file that is well over the target size is cut into equal pieces. */
    private Slice takeFirst() {
        Planned first = planned.removeFirst();
        Slice slice = first.slice();
        plannedCost -= cost(slice);
        waiting.remove(Load.of(first));
        long pieces = pieces(slice, targetSize);
        if (pieces <= 1) {
            return slice;
        }
        long cut = slice.start() + slice.length() / pieces;
        Planned rest = new Planned(first.version(), new Slice(slice.file(), cut, slice.end()));
        planned.addFirst(rest);
        count(rest);
        return new Slice(slice.file(), slice.start(), cut);
    }

    static long pieces(Slice slice, long targetSize) {
        return Math.round(
                (double) slice.length() / Math.max(targetSize, slice.file().size() / MOST_PIECES));
    }

    static long cost(Slice slice) {
        return slice.file().countedRows() != null ? COUNTED_COST : Math.min(slice.length(), MOST_COST) + OPEN_COST;
    }
}
