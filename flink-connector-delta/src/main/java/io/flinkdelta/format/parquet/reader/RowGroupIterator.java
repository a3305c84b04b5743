package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.expr.FilterMatch;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.common.io.ReadAhead;
import io.flinkdelta.format.parquet.metadata.PageOffsets;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.pruning.RowGroupPruner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Finds the row groups to read, and the rows to read in each. In a remote file it looks ahead, so that the next row
 * groups are fetched while the current one is decoded. Owned by one thread.
 */
final class RowGroupIterator {
    private static final int MAX_GROUPS_AHEAD = 16;

    private final ParquetFile file;
    private final long leafCount;
    private final Iterator<RowGroup> groups;
    private final Map<Integer, Boolean> columns;
    private final Prefetcher prefetcher;

    private long rangeStart;
    private long rangeEnd = Long.MAX_VALUE;
    private long firstWantedRow;
    private long endRow = Long.MAX_VALUE;
    private @Nullable RowGroupPruner pruner;
    private long rowsPassed;
    private final Deque<SelectedGroup> upcoming = new ArrayDeque<>();

    /**
     * A row group that has rows to read.
     *
     * @param firstRow the index in the file of its first row
     * @param bytes the read-ahead of its column chunks, or null in a local file
     */
    record SelectedGroup(
            RowGroup group,
            long firstRow,
            List<RowGroupPruner.Range> ranges,
            @Nullable ReadAhead bytes) {
        long prefetch(long maxBytes) {
            return bytes == null ? maxBytes : bytes.prefetch(maxBytes);
        }
    }

    /** The map has each leaf column that may be read, and whether it is always read. */
    RowGroupIterator(ParquetFile file, long leafCount, Map<Integer, Boolean> columns, Prefetcher prefetcher) {
        this.file = file;
        this.leafCount = leafCount;
        this.columns = columns;
        this.prefetcher = prefetcher;
        groups = file.footer().getRow_groups().iterator();
    }

    void restrictTo(long start, long end) {
        rangeStart = start;
        rangeEnd = end;
    }

    void skipTo(long rowIndex) {
        firstWantedRow = rowIndex;
    }

    void stopAt(long rowIndex) {
        endRow = rowIndex;
    }

    void pruneBy(RowGroupPruner filter) {
        pruner = filter;
    }

    /** Returns null at the end. */
    @Nullable SelectedGroup next() {
        SelectedGroup next = upcoming.isEmpty() ? find() : upcoming.removeFirst();
        if (next != null && next.bytes() != null) {
            file.startReadAhead(next.bytes());
            prefetch(ReadAhead.MAX_PREFETCHED);
        }
        return next;
    }

    /**
     * Begins to fetch the next row groups, up to a number of bytes. Returns how many of them are left for other files.
     * A call looks at most one more row group ahead, because pruning it may take requests.
     */
    long prefetch(long maxBytes) {
        long left = maxBytes;
        for (SelectedGroup group : upcoming) {
            left = group.prefetch(left);
        }
        SelectedGroup further = left > 0 && upcoming.size() < MAX_GROUPS_AHEAD ? find() : null;
        if (further != null) {
            upcoming.add(further);
            left = further.prefetch(left);
        }
        return groups.hasNext() ? 0 : left;
    }

    private @Nullable SelectedGroup find() {
        while (groups.hasNext() && rowsPassed < endRow) {
            RowGroup group = groups.next();
            long rows = group.getNum_rows();
            if (rows < 0 || (rows > 0 && group.getColumnsSize() != leafCount)) {
                throw new FormatException("a row group does not match the file's schema");
            } else if (rows > 0
                    && leafCount > 0
                    && group.getColumns().stream().noneMatch(chunk -> hasRows(chunk, rows))) {
                // This is checked here because a query that reads no columns would not notice it.
                throw new FormatException("a row group has more rows than its columns have values");
            }
            long firstRow = rowsPassed;
            rowsPassed += rows;
            List<RowGroupPruner.Range> ranges =
                    rows > 0 && rowsPassed > firstWantedRow && isInRange(group) ? ranges(group, firstRow) : List.of();
            if (!ranges.isEmpty()) {
                return new SelectedGroup(group, firstRow, ranges, file.isRemote() ? plan(group, ranges) : null);
            }
        }
        return null;
    }

    private static boolean hasRows(ColumnChunk chunk, long rows) {
        return !chunk.isSetMeta_data() || chunk.getMeta_data().getNum_values() >= rows;
    }

    private boolean isInRange(RowGroup group) {
        // An encrypted column has no readable metadata, and matters only to a query that reads it.
        long first = group.getColumns().stream()
                .filter(ColumnChunk::isSetMeta_data)
                .findFirst()
                .map(chunk -> ParquetFile.firstPageOffset(chunk.getMeta_data()))
                .orElse(0L);
        // The offset is clamped so that exactly one slice reads the row group, whatever the footer claims.
        long clamped = Math.max(0, Math.min(first, file.size() - 1));
        return rangeStart <= clamped && clamped < rangeEnd;
    }

    private List<RowGroupPruner.Range> ranges(RowGroup group, long firstRow) {
        List<RowGroupPruner.Range> candidates = pruner == null
                ? List.of(new RowGroupPruner.Range(0, group.getNum_rows(), FilterMatch.SOME))
                : pruner.candidates(group);
        long first = firstWantedRow - firstRow;
        long end = endRow - firstRow;
        return candidates.stream()
                .filter(range -> first < range.end() && range.start() < end)
                .map(range -> new RowGroupPruner.Range(
                        Math.max(range.start(), first), Math.min(range.end(), end), range.match()))
                .toList();
    }

    private ReadAhead plan(RowGroup group, List<RowGroupPruner.Range> ranges) {
        boolean isWhole =
                ranges.stream().mapToLong(range -> range.end() - range.start()).sum() == group.getNum_rows();
        List<ReadAhead.ColumnRanges> planned = new ArrayList<>();
        columns.forEach((column, isAlwaysRead) -> planned.add(new ReadAhead.ColumnRanges(
                byteRanges(
                        ParquetFile.chunk(group, column),
                        isWhole ? null : PageOffsets.read(file, group, column),
                        ranges),
                isAlwaysRead)));
        return file.newReadAhead(planned, prefetcher);
    }

    /**
     * Returns the byte ranges of the dictionary and of the pages that hold the rows. Without an offset index, that is
     * the whole chunk.
     */
    private List<ReadAhead.ByteRange> byteRanges(
            ColumnMetaData chunk, @Nullable PageOffsets pages, List<RowGroupPruner.Range> ranges) {
        long start = ParquetFile.firstPageOffset(chunk);
        long end = start + chunk.getTotal_compressed_size();
        if (pages == null) {
            return file.unfetched(start, end).toList();
        }
        Stream<ReadAhead.ByteRange> ofRows = ranges.stream().flatMap(range -> {
            int after = pages.pageOf(range.end() - 1) + 1;
            return file.unfetched(
                    pages.position(pages.pageOf(range.start())), after < pages.count() ? pages.position(after) : end);
        });
        return Stream.concat(file.unfetched(start, pages.position(0)), ofRows).toList();
    }
}
