package io.flinkdelta.delta.scan.rewrite;

import io.flinkdelta.common.spill.SpillFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs removed rows with added rows of the same hash, and finds the rows that are left over. A rewrite that keeps the
 * order of its rows needs only a small table. When the table is full, its rows go to a temporary file in partitions by
 * hash, and each partition is matched by itself at the end. Owned by one thread.
 */
final class RowMatcher implements Closeable {
    /** A table of this many rows takes 16 MB. */
    static final int MAX_ROWS = 1 << 19;

    private static final int PARTITIONS = 256;

    /**
     * Only equal rows can fill a table this deep. They are then left unmatched, which costs time but changes no result.
     */
    private static final int MAX_DEPTH = 2;

    private static final int FIRST_ROWS = 256;
    private static final int CACHED_ROWS = 1 << 15;
    private static final int SPILLS_PER_DOUBLING = 512;
    private static final int RECORD_BYTES = 3 * Long.BYTES;
    private static final int NONE = -1;

    private final int maxRows;
    private final int depth;
    private final LongConsumer unmatched;

    /** For each spill, the offset in the file of each partition, and then of the spill's end. */
    private final List<long[]> spills = new ArrayList<>();

    private @Nullable SpillFile file;

    /** A chained hash table. Entry n has its hash and its row at {@code 3 * n}. */
    private long[] entries = new long[0];

    private int[] heads = new int[0];
    private int[] links = new int[0];
    private int firstFree = NONE;

    private interface RowVisitor {
        void visit(long high, long low, long row);
    }

    /** {@code maxRows} must be a power of two. The consumer gets each row that is left over, in any order. */
    RowMatcher(int maxRows, LongConsumer unmatched) {
        this(maxRows, 0, Math.min(FIRST_ROWS, maxRows), unmatched);
    }

    private RowMatcher(int maxRows, int depth, int firstRows, LongConsumer unmatched) {
        this.maxRows = maxRows;
        this.depth = depth;
        this.unmatched = unmatched;
        reset(firstRows);
    }

    /** The row is any number that identifies it. It must be negative for a removed row, and only for such a row. */
    void add(long high, long low, long row) throws IOException {
        int bucket = (int) high & (heads.length - 1);
        for (int at = heads[bucket], previous = NONE; at != NONE; previous = at, at = links[at]) {
            if (entries[3 * at] == high && entries[3 * at + 1] == low) {
                if ((entries[3 * at + 2] ^ row) >= 0) {
                    // All waiting rows of one hash are on the same side.
                    break;
                }
                unlink(bucket, previous, at);
                return;
            }
        }
        if (firstFree == NONE) {
            makeRoom();
        }
        insert(high, low, row);
    }

    private void unlink(int bucket, int previous, int at) {
        if (previous == NONE) {
            heads[bucket] = links[at];
        } else {
            links[previous] = links[at];
        }
        links[at] = firstFree;
        firstFree = at;
    }

    private void insert(long high, long low, long row) {
        int bucket = (int) high & (heads.length - 1);
        int at = firstFree;
        firstFree = links[at];
        entries[3 * at] = high;
        entries[3 * at + 1] = low;
        entries[3 * at + 2] = row;
        links[at] = heads[bucket];
        heads[bucket] = at;
    }

    private void reset(int rows) {
        if (heads.length != rows) {
            entries = new long[3 * rows];
            heads = new int[rows];
            links = new int[rows];
        }
        Arrays.fill(heads, NONE);
        Arrays.setAll(links, at -> at + 1 < rows ? at + 1 : NONE);
        firstFree = 0;
    }

    private void makeRoom() throws IOException {
        if (heads.length < currentMaxRows()) {
            long[] full = entries;
            reset(2 * heads.length);
            for (int i = 0; i < full.length; i += 3) {
                insert(full[i], full[i + 1], full[i + 2]);
            }
        } else {
            empty(depth < MAX_DEPTH);
            reset(heads.length);
        }
    }

    /** The first table stays within the processor's cache. It grows only so that the list of spills stays short. */
    private long currentMaxRows() {
        return depth > 0
                ? maxRows
                : Math.min(maxRows, (long) CACHED_ROWS << Math.min(spills.size() / SPILLS_PER_DOUBLING, Integer.SIZE));
    }

    private void empty(boolean spillsRows) throws IOException {
        if (spillsRows) {
            spill();
        } else {
            forEach((high, low, row) -> unmatched.accept(row));
        }
    }

    /** Visits the entries in the order of their memory, because following the chains would jump around in it. */
    private void forEach(RowVisitor visitor) {
        BitSet free = new BitSet(links.length);
        for (int at = firstFree; at != NONE; at = links[at]) {
            free.set(at);
        }
        for (int at = free.nextClearBit(0); at < links.length; at = free.nextClearBit(at + 1)) {
            visitor.visit(entries[3 * at], entries[3 * at + 1], entries[3 * at + 2]);
        }
    }

    private int partitionOf(long low) {
        return (int) (low >>> (Byte.SIZE * depth)) & (PARTITIONS - 1);
    }

    private void spill() throws IOException {
        SpillFile to = file != null ? file : new SpillFile("the hashes of a commit's rewritten rows");
        file = to;
        int[] next = new int[PARTITIONS + 1];
        forEach((high, low, row) -> next[partitionOf(low) + 1] += RECORD_BYTES);
        for (int partition = 0; partition < PARTITIONS; partition++) {
            next[partition + 1] += next[partition];
        }
        spills.add(IntStream.of(next).mapToLong(offset -> to.size() + offset).toArray());
        ByteBuffer records = ByteBuffer.allocate(next[PARTITIONS]);
        forEach((high, low, row) -> {
            int at = next[partitionOf(low)];
            records.putLong(at, high).putLong(at + Long.BYTES, low).putLong(at + 2 * Long.BYTES, row);
            next[partitionOf(low)] += RECORD_BYTES;
        });
        to.append(records);
    }

    /** Passes on the rows that are left over. Call it once, after the last row. */
    void finish() throws IOException {
        empty(file != null);
        reset(1);
        for (int partition = 0; file != null && partition < PARTITIONS; partition++) {
            try (RowMatcher part = new RowMatcher(maxRows, depth + 1, tableSizeFor(partition), unmatched)) {
                for (long[] offsets : spills) {
                    ByteBuffer records =
                            file.read(offsets[partition], (int) (offsets[partition + 1] - offsets[partition]));
                    while (records.hasRemaining()) {
                        part.add(records.getLong(), records.getLong(), records.getLong());
                    }
                }
                part.finish();
            }
        }
    }

    /** Half of a partition's rows are removed rows, as a rule, and only one side has to wait. */
    private int tableSizeFor(int partition) {
        long rows = spills.stream()
                        .mapToLong(offsets -> offsets[partition + 1] - offsets[partition])
                        .sum()
                / RECORD_BYTES;
        return (int) Math.min(maxRows, Long.highestOneBit(rows + 1));
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }
}
