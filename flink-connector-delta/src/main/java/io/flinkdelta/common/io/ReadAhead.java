package io.flinkdelta.common.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the column chunks of a remote file ahead of their reader, in few requests and bounded memory. Owned by one
 * thread.
 *
 * <p>The reader advances through all columns together, each from front to back. Small columns are fetched whole, merged
 * with their neighbours. A large column is split into blocks: while one block is read, the next is fetched and the
 * earlier ones are dropped.
 */
@Internal
public final class ReadAhead {
    /** A gap up to this size is fetched too, because that costs less than another request. */
    private static final int MAX_GAP = 256 << 10;

    private static final int MIN_BLOCK_SIZE = 512 << 10;
    private static final int MAX_BLOCK_SIZE = 8 << 20;

    /**
     * The total size of one block of each large column. It is exceeded only if the blocks already have the minimum
     * size.
     */
    private static final int BYTES_IN_USE = 16 << 20;

    /** The most that a reader fetches of the row groups after its current one. */
    public static final long MAX_PREFETCHED = 2L * BYTES_IN_USE;

    private final InputFile input;
    private final long totalBytes;
    private final Prefetcher prefetcher;
    private final NavigableMap<Long, Block> blocks = new TreeMap<>();

    /** The blocks that are needed as soon as reading begins. */
    private final List<Block> firstBlocks = new ArrayList<>();

    /** A range of bytes in the file. The end is exclusive. */
    public record ByteRange(long start, long end) {
        long length() {
            return end - start;
        }
    }

    /**
     * The byte ranges of a column that may be read, in order.
     *
     * @param isAlwaysRead if false, a large column is not fetched until the reader asks for it
     */
    public record ColumnRanges(List<ByteRange> ranges, boolean isAlwaysRead) {
        long length() {
            return ranges.stream().mapToLong(ByteRange::length).sum();
        }
    }

    private final class Block {
        final ByteRange range;

        @Nullable Block previous;

        @Nullable Block next;

        @Nullable IoFuture<byte[]> bytes;

        Block(ByteRange range) {
            this.range = range;
            blocks.put(range.start(), this);
        }

        void request() {
            if (bytes == null) {
                bytes = prefetcher.submit(() -> input.read(range.start(), (int) range.length()));
            }
        }

        void drop() {
            if (bytes != null) {
                bytes.discard();
                bytes = null;
            }
        }
    }

    /** Plans the requests, but does not make any yet. */
    public ReadAhead(InputFile input, Prefetcher prefetcher, List<ColumnRanges> columns) {
        this.input = input;
        this.prefetcher = prefetcher;
        long blocksPerColumn =
                1 + columns.stream().mapToLong(ColumnRanges::length).sum() / BYTES_IN_USE;
        List<ByteRange> whole = new ArrayList<>();
        for (ColumnRanges column : columns) {
            long blockSize = Math.max(MIN_BLOCK_SIZE, Math.min(1 + column.length() / blocksPerColumn, MAX_BLOCK_SIZE));
            if (column.length() <= (column.isAlwaysRead() ? Math.min(2 * blockSize, MAX_BLOCK_SIZE) : MAX_GAP)) {
                whole.addAll(column.ranges());
            } else {
                splitIntoBlocks(column, blockSize);
            }
        }
        merge(whole, MAX_BLOCK_SIZE).forEach(range -> firstBlocks.add(new Block(range)));
        totalBytes = blocks.values().stream()
                .mapToLong(block -> block.range.length())
                .sum();
    }

    private void splitIntoBlocks(ColumnRanges column, long blockSize) {
        Block last = null;
        for (ByteRange range : merge(column.ranges(), Long.MAX_VALUE)) {
            for (long start = range.start(); start < range.end(); start += blockSize) {
                Block block = new Block(new ByteRange(start, Math.min(start + blockSize, range.end())));
                block.previous = last;
                if (last != null) {
                    last.next = block;
                } else if (column.isAlwaysRead()) {
                    firstBlocks.add(block);
                }
                last = block;
            }
        }
    }

    private static List<ByteRange> merge(List<ByteRange> ranges, long maxLength) {
        Deque<ByteRange> merged = new ArrayDeque<>();
        for (ByteRange range : ranges.stream()
                .sorted(Comparator.comparingLong(ByteRange::start))
                .toList()) {
            ByteRange last = merged.peekLast();
            if (last != null && range.start() - last.end() <= MAX_GAP && range.end() - last.start() <= maxLength) {
                merged.addLast(
                        new ByteRange(last.start(), Math.max(merged.removeLast().end(), range.end())));
            } else {
                merged.addLast(range);
            }
        }
        return List.copyOf(merged);
    }

    /** Requests the first block of every column. Call it when reading is about to begin. */
    public void start() {
        firstBlocks.forEach(Block::request);
    }

    /**
     * Requests the first blocks up to a number of bytes. Call it while an earlier row group or file is still being
     * read. Returns the bytes that all blocks together leave of that number.
     */
    public long prefetch(long maxBytes) {
        long bytes = 0;
        for (Block block : firstBlocks) {
            bytes += block.range.length();
            if (bytes <= maxBytes) {
                block.request();
            }
        }
        return Math.max(0, maxBytes - totalBytes);
    }

    /**
     * Copies up to {@code maxLength} bytes from one block, and returns how many. Returns 0 if no block has the
     * position, or its block has been dropped.
     */
    public int copy(long from, byte[] into, int offset, int maxLength) throws IOException {
        Map.Entry<Long, Block> found = blocks.floorEntry(from);
        if (found == null || from >= found.getValue().range.end()) {
            return 0;
        }
        Block block = found.getValue();
        for (Block passed = block.previous; passed != null; passed = passed.previous) {
            passed.drop();
            blocks.remove(passed.range.start());
        }
        block.previous = null;
        block.request();
        if (block.next != null) {
            block.next.request();
        }
        int count = (int) Math.min(maxLength, block.range.end() - from);
        System.arraycopy(requireNonNull(block.bytes).await(), (int) (from - block.range.start()), into, offset, count);
        return count;
    }

    /** Drops all blocks, and skips the requests that have not begun. */
    public void discard() {
        blocks.values().forEach(Block::drop);
    }
}
