package io.flinkdelta.storage;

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
    private static final int LARGEST_GAP = 256 << 10;

    private static final int SMALLEST_LINK = 512 << 10;
    private static final int LARGEST_BLOCK = 8 << 20;

    /** What one link of every chain comes to, unless the links are of the smallest size. */
    private static final int BYTES_IN_USE = 16 << 20;

    private final InputFile input;
    private final Prefetcher prefetcher;
    private final NavigableMap<Long, Block> blocks = new TreeMap<>();

    /** Those that are needed as soon as reading begins. */
    private final List<Block> firstBlocks = new ArrayList<>();

    /** Bytes of the file, without the last. */
    public record Span(long start, long end) {
        long length() {
            return end - start;
        }
    }

    /**
     * The parts of a column that may be read, in order.
     *
     * @param isCertain if not, nothing of a large one is fetched until it is asked for
     */
    public record Column(List<Span> spans, boolean isCertain) {
        long length() {
            return spans.stream().mapToLong(Span::length).sum();
        }
    }

    private final class Block {
        final Span span;

        @Nullable Block previous;

        @Nullable Block next;

        @Nullable IoFuture<byte[]> bytes;

        Block(Span span) {
            this.span = span;
            blocks.put(span.start(), this);
        }

        IoFuture<byte[]> request() {
            if (bytes == null) {
                bytes = prefetcher.start(() -> input.read(span.start(), (int) span.length()));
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
    public ReadAhead(InputFile input, Prefetcher prefetcher, List<Column> columns) {
        this.input = input;
        this.prefetcher = prefetcher;
        long links = 1 + columns.stream().mapToLong(Column::length).sum() / BYTES_IN_USE;
        List<Span> whole = new ArrayList<>();
        for (Column column : columns) {
            long link = Math.max(SMALLEST_LINK, Math.min(1 + column.length() / links, LARGEST_BLOCK));
            if (column.length() <= (column.isCertain() ? Math.min(2 * link, LARGEST_BLOCK) : LARGEST_GAP)) {
                whole.addAll(column.spans());
            } else {
                chain(column, link);
            }
        }
        merge(whole, LARGEST_BLOCK).forEach(span -> firstBlocks.add(new Block(span)));
    }

    private void chain(Column column, long link) {
        Block last = null;
        for (Span span : merge(column.spans(), Long.MAX_VALUE)) {
            for (long start = span.start(); start < span.end(); start += link) {
                Block block = new Block(new Span(start, Math.min(start + link, span.end())));
                block.previous = last;
                if (last != null) {
                    last.next = block;
                } else if (column.isCertain()) {
                    firstBlocks.add(block);
                }
                last = block;
            }
        }
    }

    private static List<Span> merge(List<Span> spans, long longest) {
        Deque<Span> merged = new ArrayDeque<>();
        for (Span span :
                spans.stream().sorted(Comparator.comparingLong(Span::start)).toList()) {
            Span last = merged.peekLast();
            if (last != null && span.start() - last.end() <= LARGEST_GAP && span.end() - last.start() <= longest) {
                merged.addLast(
                        new Span(last.start(), Math.max(merged.removeLast().end(), span.end())));
            } else {
                merged.addLast(span);
            }
        }
        return List.copyOf(merged);
    }

    /** Requests the first bytes of the columns, as reading is about to begin. */
    public void begin() {
        firstBlocks.forEach(Block::request);
    }

    /** The same up to a limit, while something else is still being read. */
    public void warmUp() {
        long bytes = 0;
        for (Block block : firstBlocks) {
            bytes += block.span.length();
            if (bytes <= 2L * BYTES_IN_USE) {
                block.request();
            }
        }
    }

    /** Copies as many bytes as one block has, up to {@code most}. Returns 0 if they were not planned for, or are dropped. */
    public int copy(long from, byte[] into, int offset, int most) throws IOException {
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
        int count = (int) Math.min(most, block.span.end() - from);
        System.arraycopy(bytes.await(), (int) (from - block.span.start()), into, offset, count);
        return count;
    }

    /** Spares the requests that have not begun. */
    public void discard() {
        blocks.values().forEach(Block::drop);
    }
}
