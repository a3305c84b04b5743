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

    private final BoundVersion snapshot;
    private final long targetSize;
    private final Deque<Slice> planned = new ArrayDeque<>();
    private final NavigableMap<Long, Split> returned = new TreeMap<>();
    private long plannedCost;
    private long nextId;

    public SplitQueue(BoundVersion snapshot, long targetSize, long nextId) {
        this.snapshot = snapshot;
        this.targetSize = targetSize;
        this.nextId = nextId;
    }

    public void addPlanned(List<Slice> slices) {
        for (Slice slice : slices) {
            planned.add(slice);
            plannedCost += cost(slice);
        }
    }

    /** Takes back splits, to be handed out before any new one and in their original order. */
    public void addReturned(List<Split> splits) {
        splits.forEach(split -> returned.put(split.id(), split));
    }

    public int plannedCount() {
        return planned.size();
    }

    public List<Slice> planned() {
        return List.copyOf(planned);
    }

    public List<Split> returned() {
        return List.copyOf(returned.values());
    }

    public long nextId() {
        return nextId;
    }

    /** The next split for one of so many readers, or null when nothing waits. */
    public @Nullable Split poll(int readers) {
        if (!returned.isEmpty()) {
            return returned.pollFirstEntry().getValue();
        }
        if (planned.isEmpty()) {
            return null;
        }
        long budget = Math.min(targetSize, plannedCost / readers);
        List<Slice> slices = new ArrayList<>();
        do {
            Slice slice = takeFirst();
            slices.add(slice);
            budget -= cost(slice);
        } while (!planned.isEmpty() && cost(planned.getFirst()) <= budget);
        return new Split(nextId++, snapshot, slices, 0);
    }

    /** A file that is well over the target size is cut into equal pieces. */
    private Slice takeFirst() {
        Slice slice = planned.removeFirst();
        plannedCost -= cost(slice);
        long pieces = pieces(slice, targetSize);
        if (pieces <= 1) {
            return slice;
        }
        long cut = slice.start() + slice.length() / pieces;
        Slice rest = new Slice(slice.file(), cut, slice.end());
        planned.addFirst(rest);
        plannedCost += cost(rest);
        return new Slice(slice.file(), slice.start(), cut);
    }

    static long pieces(Slice slice, long targetSize) {
        return Math.round((double) slice.length() / targetSize);
    }

    static long cost(Slice slice) {
        return slice.file().countedRows() != null ? COUNTED_COST : slice.length() + OPEN_COST;
    }
}
