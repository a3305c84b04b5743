package io.flinkdelta.flink.table.lookup;

import io.flinkdelta.common.io.IoFuture;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Collects rows, and sorts them into {@link RowSegment}s. Closing it frees all that has not been taken. Owned by one
 * thread.
 */
final class SegmentWriter implements AutoCloseable {
    /** A probe asks each segment, but a segment's rows take twice their size while it is written. */
    static final int MAX_SEGMENT_BYTES = 128 << 20;

    private static final int MIN_BLOCK_BYTES = 64 << 10;
    private static final int MAX_BLOCK_BYTES = 16 << 20;

    private final int maxSegmentBytes;
    private final List<RowSegment> segments = new ArrayList<>();

    /** The records of the next segment, in the order of their arrival. */
    private final List<CacheBlock> unsorted = new ArrayList<>();

    private final List<RowSegment.Part> parts = new ArrayList<>();
    private final IdentityHashMap<CachedFile, Integer> partOfFile = new IdentityHashMap<>();
    private int rows;
    private int bytes;

    SegmentWriter(int maxSegmentBytes) {
        this.maxSegmentBytes = maxSegmentBytes;
    }

    /** The row is the first {@code length} bytes of the array. */
    void add(int hash, CachedFile file, long rowIndex, byte[] row, int length) throws IOException {
        int size = RowSegment.HEADER_BYTES + length;
        if (size > maxSegmentBytes - bytes) {
            endSegment();
        }
        int position = partOfFile.computeIfAbsent(file, unused -> parts.size());
        if (position == parts.size()) {
            parts.add(new RowSegment.Part(file));
        }
        roomFor(size)
                .putInt(hash)
                .putInt(length)
                .putInt(position)
                .putLong(rowIndex)
                .put(row, 0, length);
        parts.get(position).rows++;
        parts.get(position).bytes += size;
        rows++;
        bytes += size;
    }

    private ByteBuffer roomFor(int size) throws IOException {
        if (unsorted.isEmpty() || unsorted.get(unsorted.size() - 1).bytes().remaining() < size) {
            unsorted.add(
                    CacheBlock.allocate(Math.max(size, Math.max(MIN_BLOCK_BYTES, Math.min(bytes, MAX_BLOCK_BYTES)))));
        }
        return unsorted.get(unsorted.size() - 1).bytes();
    }

    /** Sorts by counting: it finds the end of each bucket, and then fills the buckets from their ends. */
    private void endSegment() throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw IoFuture.interrupted();
        } else if (rows == 0) {
            return;
        }
        int buckets = Math.max(1, Integer.highestOneBit(rows) / 2);
        int directoryBytes = (buckets + 1) * RowSegment.ENTRY_BYTES;
        CacheBlock block = CacheBlock.allocate(directoryBytes + bytes);
        segments.add(new RowSegment(block, buckets, parts));
        ByteBuffer sorted = block.bytes();
        unsorted.forEach(records -> count(records.bytes(), sorted, buckets));
        for (int entry = 0, end = directoryBytes; entry < directoryBytes; entry += RowSegment.ENTRY_BYTES) {
            end += sorted.getInt(entry);
            sorted.putInt(entry, end);
        }
        unsorted.forEach(records -> place(records.bytes(), sorted, buckets));
        clearUnsorted();
    }

    private static void count(ByteBuffer records, ByteBuffer directory, int buckets) {
        for (int at = 0; at < records.position(); at += RowSegment.recordBytes(records, at)) {
            int hash = records.getInt(at);
            int entry = RowSegment.entryOf(hash, buckets);
            directory.putInt(entry, directory.getInt(entry) + RowSegment.recordBytes(records, at));
            directory.putInt(
                    entry + RowSegment.MASK_AT, directory.getInt(entry + RowSegment.MASK_AT) | RowSegment.maskOf(hash));
        }
    }

    private static void place(ByteBuffer records, ByteBuffer sorted, int buckets) {
        for (int at = 0; at < records.position(); at += RowSegment.recordBytes(records, at)) {
            int entry = RowSegment.entryOf(records.getInt(at), buckets);
            int size = RowSegment.recordBytes(records, at);
            int start = sorted.getInt(entry) - size;
            sorted.putInt(entry, start).put(start, records, at, size);
        }
    }

    private void clearUnsorted() {
        unsorted.forEach(CacheBlock::close);
        unsorted.clear();
        parts.clear();
        partOfFile.clear();
        rows = 0;
        bytes = 0;
    }

    /** Returns the segments of all rows. The caller must close them. */
    List<RowSegment> finish() throws IOException {
        endSegment();
        List<RowSegment> finished = List.copyOf(segments);
        segments.clear();
        return finished;
    }

    @Override
    public void close() {
        clearUnsorted();
        segments.forEach(RowSegment::close);
    }
}
