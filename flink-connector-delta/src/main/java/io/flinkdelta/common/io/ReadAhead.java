package io.flinkdelta.common.io;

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
 * Fetches some columns of a remote file in few requests, ahead of their reader and in bounded memory. Owned by one thread.
 *
 * <p>Columns are read side by side, each from front to back. Small ones are fetched whole, together with their neighbours.
 * A large one is a chain of blocks: while one is read, the next is fetched and the earlier ones are dropped.
 */
@Internal
public final class ReadAhead {
    /** A gap up to this size is fetched, which costs less than another request. */
    private static final int MAX_GAP = 256 << 10;

    private static final int MIN_BLOCK_SIZE = 512 << 10;
    private static final int MAX_BLOCK_SIZE = 8 << 20;

    /** What one link of every chain comes to, unless the links are of the smallest size. */
    private static final int BYTES_IN_USE = 16 << 20;

    private final InputFile input;
    private final Prefetcher prefetcher;
    private final NavigableMap<Long, Block> blocks = new TreeMap<>();

    /** Those that are needed as soon as reading begins. */
    private final List<Block> firstBlocks = new ArrayList<>();

    /** Bytes of the file, without the last. */
    public record ByteRange(long start, long end) {
        long length() {
            return end - start;
        }
    }

    /**
     * The parts of a column that may be read, in order.
     *
     * @param isAlwaysRead if not, nothing of a large one is fetched until it is asked for
     */
    public record ColumnRanges(List<ByteRange> ranges, boolean isAlwaysRead) {
        long length() {
            return ranges.stream().mapToLong(ByteRange::length).sum();
        }
    }

    private final class Block {
        final ByteRange span;

        @Nullable Block previous;

        @Nullable Block next;

        @Nullable IoFuture<byte[]> bytes;

        Block(ByteRange span) {
            this.span = span;
            blocks.put(span.start(), this);
        }

        IoFuture<byte[]> request() {
            if (bytes == null) {
                bytes = prefetcher.submit(() -> input.read(span.start(), (int) span.length()));
            }
            return bytes;
        }

        void drop() {
            if (bytes != null) {
                bytes.discard();
                bytes = null;
            }
        }
    }

    /** Fetches nothing yet. */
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
        merge(whole, MAX_BLOCK_SIZE).forEach(span -> firstBlocks.add(new Block(span)));
    }

    private void splitIntoBlocks(ColumnRanges column, long blockSize) {
        Block last = null;
        for (ByteRange span : merge(column.ranges(), Long.MAX_VALUE)) {
            for (long start = span.start(); start < span.end(); start += blockSize) {
                Block block = new Block(new ByteRange(start, Math.min(start + blockSize, span.end())));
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

    private static List<ByteRange> merge(List<ByteRange> spans, long maxLength) {
        Deque<ByteRange> merged = new ArrayDeque<>();
        for (ByteRange span : spans.stream()
                .sorted(Comparator.comparingLong(ByteRange::start))
                .toList()) {
            ByteRange last = merged.peekLast();
            if (last != null && span.start() - last.end() <= MAX_GAP && span.end() - last.start() <= maxLength) {
                merged.addLast(
                        new ByteRange(last.start(), Math.max(merged.removeLast().end(), span.end())));
            } else {
                merged.addLast(span);
            }
        }
        return List.copyOf(merged);
    }

    /** Requests the first bytes of the columns, as reading is about to begin. */
    public void start() {
        firstBlocks.forEach(Block::request);
    }

    /** The same up to a limit, while something else is still being read. */
    public void prefetch() {
        long bytes = 0;
        for (Block block : firstBlocks) {
            bytes += block.span.length();
            if (bytes <= 2L * BYTES_IN_USE) {
                block.request();
            }
        }
    }

    /** Copies as many bytes as one block has, up to {@code most}. Returns 0 if they were not planned for, or are dropped. */
    public int copy(long from, byte[] into, int offset, int maxLength) throws IOException {
        Map.Entry<Long, Block> found = blocks.floorEntry(from);
        if (found == null || from >= found.getValue().span.end()) {
            return 0;
        }
        Block block = found.getValue();
        for (Block passed = block.previous; passed != null; passed = passed.previous) {
            passed.drop();
            blocks.remove(passed.span.start());
        }
        block.previous = null;
        IoFuture<byte[]> bytes = block.request();
        if (block.next != null) {
            block.next.request();
        }
        int count = (int) Math.min(maxLength, block.span.end() - from);
        System.arraycopy(bytes.await(), (int) (from - block.span.start()), into, offset, count);
        return count;
    }

    /** Spares the requests that have not begun. */
    public void discard() {
        blocks.values().forEach(Block::drop);
    }
}
