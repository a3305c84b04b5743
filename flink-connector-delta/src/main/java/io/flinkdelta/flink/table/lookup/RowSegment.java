package io.flinkdelta.flink.table.lookup;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;

/**
 * An immutable hash table of binary rows in one {@link CacheBlock}. The block has a directory, and then the records of
 * each bucket in turn. A directory entry has the offset of its bucket's records, and a mask with one bit set for each
 * of their hashes, so that most probes of other keys read nothing else.
 */
final class RowSegment implements AutoCloseable {
    /**
     * A record has its key's hash, its row's length, its file's position in {@link #parts}, its row index, and then its
     * row.
     */
    static final int HEADER_BYTES = 20;

    static final int LENGTH_AT = 4;
    static final int ENTRY_BYTES = 8;
    static final int MASK_AT = 4;

    private static final int PART_AT = 8;
    private static final int ROW_INDEX_AT = 12;

    private final CacheBlock block;
    private final int buckets;
    private final List<Part> parts;

    /** The records of one file in a segment. */
    static final class Part {
        final CachedFile file;
        final long deletedBefore;
        long rows;
        long bytes;

        Part(CachedFile file) {
            this.file = file;
            deletedBefore = file.deletedRows();
        }
    }

    /** The number of buckets is a power of two. The directory has one more entry, for the end of the records. */
    RowSegment(CacheBlock block, int buckets, List<Part> parts) {
        this.block = block;
        this.buckets = buckets;
        this.parts = List.copyOf(parts);
    }

    static int entryOf(int hash, int buckets) {
        return (hash & (buckets - 1)) * ENTRY_BYTES;
    }

    /** Takes the bits of the hash that do not choose the bucket. */
    static int maskOf(int hash) {
        return 1 << (hash >>> 27);
    }

    static int recordBytes(ByteBuffer records, int at) {
        return HEADER_BYTES + records.getInt(at + LENGTH_AT);
    }

    /** Adds a copy of each live row that has the probe's key. */
    void find(LookupKey key, GenericRowData probe, int hash, List<RowData> found) {
        ByteBuffer bytes = block.bytes();
        int entry = entryOf(hash, buckets);
        if ((bytes.getInt(entry + MASK_AT) & maskOf(hash)) == 0) {
            return;
        }
        for (int at = bytes.getInt(entry), end = bytes.getInt(entry + ENTRY_BYTES);
                at < end;
                at += recordBytes(bytes, at)) {
            if (bytes.getInt(at) == hash && fileAt(at).isLive(bytes.getLong(at + ROW_INDEX_AT))) {
                byte[] copy = rowAt(at);
                BinaryRowData row = new BinaryRowData(key.rowType().getFieldCount());
                row.pointTo(MemorySegmentFactory.wrap(copy), 0, copy.length);
                if (key.matches(row, probe)) {
                    found.add(row);
                }
            }
        }
    }

    void copyLiveRows(SegmentWriter into) throws IOException {
        ByteBuffer bytes = block.bytes();
        for (int at = bytes.getInt(0); at < bytes.capacity(); at += recordBytes(bytes, at)) {
            long rowIndex = bytes.getLong(at + ROW_INDEX_AT);
            if (fileAt(at).isLive(rowIndex)) {
                byte[] row = rowAt(at);
                into.add(bytes.getInt(at), fileAt(at), rowIndex, row, row.length);
            }
        }
    }

    private CachedFile fileAt(int record) {
        return parts.get(block.bytes().getInt(record + PART_AT)).file;
    }

    private byte[] rowAt(int record) {
        byte[] row = new byte[block.bytes().getInt(record + LENGTH_AT)];
        block.bytes().get(record + HEADER_BYTES, row);
        return row;
    }

    /** The size of all records, live or not. */
    long storedBytes() {
        return parts.stream().mapToLong(part -> part.bytes).sum();
    }

    /** This is an estimate once deletion vectors have grown. */
    long liveBytes() {
        return liveBytesOf(file -> true);
    }

    long liveBytesOf(Predicate<CachedFile> isCounted) {
        return estimateLive(part -> isCounted.test(part.file) ? part.bytes : 0);
    }

    /** This is an estimate once deletion vectors have grown. */
    long liveRows() {
        return estimateLive(part -> part.rows);
    }

    private long estimateLive(ToLongFunction<Part> amount) {
        return Math.round(parts.stream()
                .mapToDouble(part -> amount.applyAsLong(part) * part.file.liveShareSince(part.deletedBefore))
                .sum());
    }

    @Override
    public void close() {
        block.close();
    }
}
