package io.flinkdelta.flink.table.lookup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Stream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** The rows of one version, in segments. Any thread may probe them, and one thread at a time changes them. */
final class CachedRows implements AutoCloseable {
    private final LookupKey key;
    private final int maxSegmentBytes;

    /** A change holds the write lock only to swap references, so a probe never waits for the storage. */
    private final StampedLock lock = new StampedLock();

    /** Null once the cache is closed. */
    private @Nullable List<RowSegment> segments = List.of();

    CachedRows(LookupKey key, int maxSegmentBytes) {
        this.key = key;
        this.maxSegmentBytes = maxSegmentBytes;
    }

    /** Returns null if the cache has been closed. */
    @Nullable List<RowData> find(GenericRowData probe) {
        int hash = key.hashOfProbe(probe);
        List<RowData> found = new ArrayList<>(1);
        long stamp = lock.readLock();
        try {
            if (segments == null) {
                return null;
            }
            for (RowSegment segment : segments) {
                segment.find(key, probe, hash, found);
            }
            return found;
        } finally {
            lock.unlockRead(stamp);
        }
    }

    SegmentWriter newWriter() {
        return new SegmentWriter(maxSegmentBytes);
    }

    /** Only the changing thread may call this. */
    List<RowSegment> segments() {
        return requireNonNull(segments);
    }

    /** Adds segments, and lets the action change the {@link CachedFile}s. A probe sees all of that or none. */
    void switchVersion(List<RowSegment> added, Runnable changeFiles) {
        replace(Stream.concat(segments().stream(), added.stream()).toList(), changeFiles);
    }

    private void replace(@Nullable List<RowSegment> others, Runnable meanwhile) {
        long stamp = lock.writeLock();
        try {
            segments = others;
            meanwhile.run();
        } finally {
            lock.unlockWrite(stamp);
        }
    }

    /**
     * Rewrites the segments that are mostly dead, and merges small ones. Over time, that copies a row a logarithmic
     * number of times.
     */
    void compact() throws IOException {
        for (RowSegment segment : segments()) {
            if (segment.liveBytes() < segment.storedBytes() / 2) {
                merge(List.of(segment));
            }
        }
        List<RowSegment> small = segments().stream()
                .filter(segment -> segment.storedBytes() < maxSegmentBytes / 2)
                .sorted(Comparator.comparingLong(RowSegment::storedBytes))
                .toList();
        // Each segment that stays is more than twice as large as all smaller ones together.
        int count = 0;
        long smallerBytes = 0;
        for (int i = 0; i < small.size(); i++) {
            count = small.get(i).storedBytes() <= 2 * smallerBytes ? i + 1 : count;
            smallerBytes += small.get(i).storedBytes();
        }
        if (count > 0) {
            merge(small.subList(0, count));
        }
    }

    private void merge(List<RowSegment> merged) throws IOException {
        try (SegmentWriter writer = newWriter()) {
            for (RowSegment segment : merged) {
                segment.copyLiveRows(writer);
            }
            replace(
                    Stream.concat(
                                    segments().stream().filter(segment -> !merged.contains(segment)),
                                    writer.finish().stream())
                            .toList(),
                    () -> {});
        }
        merged.forEach(RowSegment::close);
    }

    @Override
    public void close() {
        List<RowSegment> held = segments;
        replace(null, () -> {});
        if (held != null) {
            held.forEach(RowSegment::close);
        }
    }
}
