package io.flinkdelta.flink.source.split;

import io.flinkdelta.delta.scan.plan.PlannedSlice;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Holds planned files until a reader asks for a split. Files are cut and bundled only at that moment, so the last
 * splits of a scan can be small enough to keep every reader busy. Owned by one thread.
 */
@Internal
public final class SplitQueue {
    /** The cost of opening a file, as the number of bytes that could be read in that time. */
    private static final long OPEN_COST = 1 << 20;

    /** The cost of a file that is only counted. It is above zero so that a split of such files has a bounded size. */
    private static final long COUNTED_COST = 16 << 10;

    /**
     * The limit on the pieces of one file. Each piece reads the footer, and the log may overstate a file's size by any
     * amount.
     */
    private static final long MAX_PIECES = 256;

    /** This bound on one cost keeps the sum of overstated sizes from overflowing. */
    private static final long MAX_COST = 1L << 40;

    private final long targetSize;
    private final Deque<PlannedSlice> planned = new ArrayDeque<>();
    private final NavigableMap<Long, DeltaSourceSplit> returned = new TreeMap<>();
    private final BacklogTracker waiting = new BacklogTracker();
    private long plannedCost;
    private long nextId;

    public SplitQueue(long targetSize, long nextId) {
        this.targetSize = targetSize;
        this.nextId = nextId;
    }

    /** Adds files, which must come in version order. */
    public void addPlanned(List<PlannedSlice> files) {
        for (PlannedSlice file : files) {
            planned.add(file);
            count(file);
        }
    }

    private void count(PlannedSlice file) {
        plannedCost += cost(file.slice());
        waiting.add(BacklogStats.of(file));
    }

    /** Takes back splits, to be handed out before any new one and in their original order. */
    public void addReturned(List<DeltaSourceSplit> splits) {
        for (DeltaSourceSplit split : splits) {
            DeltaSourceSplit replaced = returned.put(split.id(), split);
            waiting.add(BacklogStats.of(split));
            if (replaced != null) {
                waiting.remove(BacklogStats.of(replaced));
            }
        }
    }

    public int plannedCount() {
        return planned.size();
    }

    public List<PlannedSlice> planned() {
        return List.copyOf(planned);
    }

    public List<DeltaSourceSplit> returned() {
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

    /** Returns the total of everything in the queue. */
    public BacklogStats backlog() {
        return waiting.sum();
    }

    /** Returns the next split, sized for the given number of readers, or null if the queue is empty. */
    public @Nullable DeltaSourceSplit poll(int readers) {
        if (!returned.isEmpty()) {
            DeltaSourceSplit split = returned.pollFirstEntry().getValue();
            waiting.remove(BacklogStats.of(split));
            return split;
        }
        if (planned.isEmpty()) {
            return null;
        }
        long budget = Math.min(targetSize, plannedCost / readers);
        VersionBinding version = planned.getFirst().version();
        List<FileSlice> slices = new ArrayList<>();
        do {
            FileSlice slice = takeFirst();
            slices.add(slice);
            budget -= cost(slice);
        } while (!planned.isEmpty()
                && cost(planned.getFirst().slice()) <= budget
                && planned.getFirst().version().equals(version));
        return new DeltaSourceSplit(nextId++, version, slices, 0);
    }

    /** Takes the first slice. If it is well over the target size, takes the first of several equal pieces. */
    private FileSlice takeFirst() {
        PlannedSlice first = planned.removeFirst();
        FileSlice slice = first.slice();
        plannedCost -= cost(slice);
        waiting.remove(BacklogStats.of(first));
        long pieces = pieces(slice, targetSize);
        if (pieces <= 1) {
            return slice;
        }
        long cut = slice.start() + slice.length() / pieces;
        PlannedSlice rest = new PlannedSlice(first.version(), new FileSlice(slice.file(), cut, slice.end()));
        planned.addFirst(rest);
        count(rest);
        return new FileSlice(slice.file(), slice.start(), cut);
    }

    static long pieces(FileSlice slice, long targetSize) {
        return Math.round(
                (double) slice.length() / Math.max(targetSize, slice.file().size() / MAX_PIECES));
    }

    static long cost(FileSlice slice) {
        return slice.file().countedRows() != null ? COUNTED_COST : Math.min(slice.length(), MAX_COST) + OPEN_COST;
    }
}
