package io.flinkdelta.flink.source.split;

import io.flinkdelta.delta.scan.rewrite.Rewrites;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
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

    /**
     * A changelog's operator holds all rows of a split until that is finished, so only small commits share one. This
     * many bytes take about as long to process as a request to an object store.
     */
    private static final long MAX_SHARED_CHANGELOG_BYTES = 256 << 10;

    private final long targetSize;
    private final boolean isChangelog;

    /** Each group is a single file, or the files of a rewrite, which must reach one reader whole. */
    private final Deque<List<PlannedSlice>> planned = new ArrayDeque<>();

    private final NavigableMap<Long, DeltaSourceSplit> returned = new TreeMap<>();
    private final BacklogTracker waiting = new BacklogTracker();
    private int plannedCount;
    private long plannedCost;
    private long nextId;

    /**
     * In a changelog, the files of each {@linkplain Rewrites rewrite} that are added together go into one
     * split.
     */
    public SplitQueue(long targetSize, boolean isChangelog, long nextId) {
        this.isChangelog = isChangelog;
        this.targetSize = targetSize;
        this.nextId = nextId;
    }

    /** Adds files, which must come in version order. */
    public void addPlanned(List<PlannedSlice> files) {
        planned.addAll(
                isChangelog
                        ? Rewrites.group(files)
                        : files.stream().map(List::of).toList());
        files.forEach(this::count);
    }

    private void count(PlannedSlice file) {
        plannedCount++;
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
        return plannedCount;
    }

    public List<PlannedSlice> planned() {
        return planned.stream().flatMap(List::stream).toList();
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
            return returned.firstEntry().getValue().firstVersion().version();
        }
        return planned.isEmpty()
                ? Long.MAX_VALUE
                : planned.getFirst().get(0).version().version();
    }

    /** Whether a full split would remain for each of the other readers, so that one of them may take a split early. */
    public boolean hasSurplus(int readers) {
        return plannedCost / targetSize >= readers - 1;
    }

    /** Returns the total of everything in the queue. */
    public BacklogStats backlog() {
        return waiting.sum();
    }

    /**
     * Returns the next split, sized for the given number of readers, or null if the queue is empty. A new split bundles
     * no files after {@code lastVersion}.
     */
    public @Nullable DeltaSourceSplit poll(int readers, long lastVersion) {
        if (!returned.isEmpty()) {
            DeltaSourceSplit split = returned.pollFirstEntry().getValue();
            waiting.remove(BacklogStats.of(split));
            return split;
        }
        if (planned.isEmpty()) {
            return null;
        }
        long budget = Math.min(targetSize, plannedCost / readers);
        List<PlannedSlice> slices = new ArrayList<>();
        long bytes = 0;
        long lastInSplit = lastVersion;
        do {
            List<PlannedSlice> group = takeFirst();
            slices.addAll(group);
            budget -= cost(group);
            bytes += group.stream().mapToLong(file -> file.slice().length()).sum();
            if (isChangelog && bytes >= MAX_SHARED_CHANGELOG_BYTES) {
                lastInSplit = group.get(0).version().version();
            }
        } while (!planned.isEmpty()
                && cost(planned.getFirst()) <= budget
                && mayFollow(slices.get(0), planned.getFirst().get(0), lastInSplit));
        return new DeltaSourceSplit(nextId++, slices, 0);
    }

    private static boolean mayFollow(PlannedSlice first, PlannedSlice next, long lastVersion) {
        return next.version().version() <= lastVersion
                && next.isOfSnapshot() == first.isOfSnapshot()
                && next.version().binding().equals(first.version().binding());
    }

    /**
     * Takes the first group. If that is a single slice well over the target size, takes the first of several equal
     * pieces.
     */
    private List<PlannedSlice> takeFirst() {
        List<PlannedSlice> group = planned.removeFirst();
        plannedCount -= group.size();
        plannedCost -= cost(group);
        group.forEach(file -> waiting.remove(BacklogStats.of(file)));
        VersionBinding version = group.get(0).version();
        FileSlice slice = group.get(0).slice();
        long pieces = pieces(slice, targetSize);
        if (group.size() > 1 || pieces <= 1) {
            return group;
        }
        long cut = slice.start() + slice.length() / pieces;
        PlannedSlice rest = new PlannedSlice(version, new FileSlice(slice.file(), cut, slice.end()));
        planned.addFirst(List.of(rest));
        count(rest);
        return List.of(new PlannedSlice(version, new FileSlice(slice.file(), slice.start(), cut)));
    }

    private static long cost(List<PlannedSlice> group) {
        long cost = 0;
        for (PlannedSlice file : group) {
            cost += cost(file.slice());
        }
        return cost;
    }

    static long pieces(FileSlice slice, long targetSize) {
        return Math.round(
                (double) slice.length() / Math.max(targetSize, slice.file().size() / MAX_PIECES));
    }

    static long cost(FileSlice slice) {
        return slice.file().summary() != null ? COUNTED_COST : Math.min(slice.length(), MAX_COST) + OPEN_COST;
    }
}
