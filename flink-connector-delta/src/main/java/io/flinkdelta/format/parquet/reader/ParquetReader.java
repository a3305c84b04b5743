package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.error.Limits;
import io.flinkdelta.common.expr.FilterMatch;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.parquet.convert.CalendarRebase;
import io.flinkdelta.format.parquet.convert.ConversionFactory;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.parquet.page.PageBuffers;
import io.flinkdelta.format.parquet.page.PageReader;
import io.flinkdelta.format.parquet.pruning.BoundsSource;
import io.flinkdelta.format.parquet.pruning.RowGroupPruner;
import io.flinkdelta.format.variant.infer.ObservedType;
import io.flinkdelta.format.variant.shredding.ShreddedVariant;
import io.flinkdelta.format.variant.shredding.VariantErrorHandler;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Reads the requested columns of one file in batches. Owned by one thread.
 *
 * <p>A fault in the file is a {@link FormatException} or a {@link LimitException}. An {@link IOException} comes from
 * the storage, and any other exception is a bug.
 */
@Internal
public final class ParquetReader implements Closeable {
    private static final int MAX_BATCH_ROWS = 4096;

    /** Batches of wide rows are shortened to about this size. */
    private static final int BATCH_BYTES = 4 << 20;

    /**
     * The footer does not show how large converted Variant values will be, because keys and dictionary entries repeat.
     * Batches therefore start small.
     */
    private static final int FIRST_VARIANT_BATCH_ROWS = 64;

    /** The total size of the columns' fetch windows. A larger page still gets a larger window. */
    private static final int FETCH_BYTES = 16 << 20;

    private static final int MAX_WINDOW = 1 << 20;
    private static final int MIN_WINDOW = 16 << 10;

    private final ParquetFile file;

    private final PageBuffers buffers = new PageBuffers();
    private @Nullable PageBuffers lender;
    private final List<ColumnChunkReader> chunks = new ArrayList<>();
    private final List<ColumnReader> columns;
    private final IdentityHashMap<VariantProjection, ShreddedVariant> variants;
    /** Maps each leaf column that may be read to whether it is always read. */
    private final Map<Integer, Boolean> leaves = new TreeMap<>();

    private final RowGroupIterator rowGroups;
    private final long rowCount;

    /** The index in the file of the current row group's first row. */
    private long groupStart;

    private long groupEnd;

    /** The row ranges of the current row group that are still to be read. */
    private final Deque<RowGroupPruner.Range> ranges = new ArrayDeque<>();

    private boolean allMatch;
    private final RowSelection batch = new RowSelection();

    /** The limit on the next batch's rows, from the bytes that the last batch took. */
    private int maxRowsByLastBatch;

    /** The limit on a batch's rows, from the sizes in the row group's metadata. */
    private int maxRowsByFooter;

    /** The bytes per row that this batch's columns have copied so far. */
    private double bytesPerRow;

    private ParquetReader(
            ParquetFile file,
            Struct wanted,
            @Nullable ZoneId writerZone,
            VariantErrorHandler errors,
            Prefetcher prefetcher) {
        this.file = file;

        SchemaNode root = SchemaNode.parse(file.footer().getSchema());
        rowCount = file.footer().getRow_groups().stream()
                .mapToLong(RowGroup::getNum_rows)
                .sum();

        ColumnReaderFactory matcher = new ColumnReaderFactory(
                new ConversionFactory(new CalendarRebase(file.footer(), writerZone)), this::openLeaf, batch, errors);
        columns = matcher.fields(wanted, root, SlotLevels.ROWS);
        variants = matcher.variants();
        maxRowsByLastBatch = variants.isEmpty() ? MAX_BATCH_ROWS : FIRST_VARIANT_BATCH_ROWS;

        chunks.forEach(chunk -> leaves.put(chunk.leaf().column(), !matcher.isFallback(chunk.leaf())));
        rowGroups = new RowGroupIterator(file, root.leaves().count(), leaves, prefetcher);
    }

    /**
     * Opens a file of the log, to read it as the given type. The file must have its listed size, because the parts of a
     * rewritten log checkpoint cannot be mixed with the earlier parts.
     *
     * @param errors is called for Variant values that cannot be read as projected
     */
    public static ParquetReader open(
            FileIO io, Location location, long size, Struct wanted, VariantErrorHandler errors, Prefetcher prefetcher)
            throws IOException {
        return of(ParquetFile.open(io, location, size), wanted, null, errors, prefetcher);
    }

    /**
     * Opens a data file or a change file, whose size in the log may be wrong.
     *
     * @param writerZone the zone for a Julian-calendar file that names none, or null if it is unknown
     */
    public static ParquetReader openData(
            FileIO io,
            Location location,
            long loggedSize,
            Struct wanted,
            @Nullable ZoneId writerZone,
            VariantErrorHandler errors,
            Prefetcher prefetcher)
            throws IOException {
        return of(ParquetFile.openWithLoggedSize(io, location, loggedSize), wanted, writerZone, errors, prefetcher);
    }

    private static ParquetReader of(
            ParquetFile file,
            Struct wanted,
            @Nullable ZoneId writerZone,
            VariantErrorHandler errors,
            Prefetcher prefetcher)
            throws IOException {
        try {
            return new ParquetReader(file, wanted, writerZone, errors, prefetcher);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private ColumnChunkReader openLeaf(SchemaNode leaf) {
        ColumnChunkReader chunk = new ColumnChunkReader(leaf, new PageReader(leaf, file, buffers), batch, buffers);
        chunks.add(chunk);
        return chunk;
    }

    /** Reads only the row groups whose first byte is in the range. Call it before reading. */
    public void restrictTo(long start, long end) {
        rowGroups.restrictTo(start, end);
    }

    /** Skips the rows before this index in the file. Call it before reading. */
    public void skipTo(long rowIndex) {
        rowGroups.skipTo(rowIndex);
    }

    /** Reads no row from this index in the file on. Call it before reading. */
    public void stopAt(long rowIndex) {
        rowGroups.stopAt(rowIndex);
    }

    /** Skips the row groups and pages that cannot match a filter. Call it before reading. */
    public void pruneBy(RowGroupPruner filter) {
        rowGroups.pruneBy(filter);
    }

    /**
     * Reads ahead only the leaves at these paths. Other large columns are fetched on demand. Call it before reading.
     */
    public void prefetchOnly(List<String> paths) {
        chunks.forEach(chunk ->
                leaves.put(chunk.leaf().column(), paths.contains(chunk.leaf().path())));
    }

    /** Uses the given buffers until this reader is closed. Call it before reading. A second call does nothing. */
    public void borrowBuffers(PageBuffers spare) {
        if (lender == null) {
            lender = spare;
            buffers.swapWith(spare);
        }
    }

    /**
     * Starts fetching the next row groups in the background, up to a number of bytes. Returns how many of them are left
     * for other files.
     */
    public long prefetch(long maxBytes) throws IOException {
        try {
            return rowGroups.prefetch(maxBytes);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Returns the source of bounds for the field at a path of positions in the wanted type. */
    public BoundsSource boundsSource(List<Integer> path) {
        return columns.get(path.get(0)).boundsSource(path.subList(1, path.size()), file);
    }

    /** Adds what the footer shows of the Variant behind a projection in the wanted type. */
    public void observeShredding(VariantProjection projection, ObservedType into) {
        ShreddedVariant stored = variants.get(projection);
        if (stored != null) {
            new ShreddingObserver(file).observe(stored.root(), into);
        }
    }

    /** How much has been fetched from the storage. */
    public long bytesRead() {
        return file.bytesRead();
    }

    /** The rows in the whole file. */
    public long rowCount() {
        return rowCount;
    }

    /** The index in the file of the batch's nth row. */
    public long rowIndex(int n) {
        return batch.firstRow + batch.offset(n);
    }

    /** Whether the pruner found that every row of the batch passes its filter. */
    public boolean allMatch() {
        return allMatch;
    }

    /** Distinguishes this file from another that was written to the same path. */
    public long fingerprint() {
        return file.fingerprint();
    }

    /**
     * Moves to the next batch of consecutive rows, without decoding it. Returns its number of rows, or 0 at the end.
     */
    public int next() throws IOException {
        try {
            if (ranges.isEmpty() && !nextRowGroup()) {
                return 0;
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        if (batch.span > 0) {
            int fitting = (int) (BATCH_BYTES / Math.max(1, bytesPerRow));
            maxRowsByLastBatch = Math.max(1, Math.min(fitting, Math.min(8 * maxRowsByLastBatch, MAX_BATCH_ROWS)));
        }
        bytesPerRow = 0;
        RowGroupPruner.Range range = ranges.removeFirst();
        int rows = (int) Math.min(Math.min(maxRowsByFooter, maxRowsByLastBatch), range.end() - range.start());
        if (range.start() + rows < range.end()) {
            ranges.addFirst(new RowGroupPruner.Range(range.start() + rows, range.end(), range.match()));
        }
        allMatch = range.match() == FilterMatch.ALL;
        batch.moveTo(groupStart + range.start(), rows, groupEnd - groupStart - range.start());
        return rows;
    }

    /**
     * Narrows the batch to the rows at the given ascending positions. After a column has been read, the batch may be
     * narrowed only once more. The array must not change until the next batch.
     */
    public void retainRows(int[] positions, int count) {
        batch.retain(positions, count);
    }

    /**
     * Decodes a wanted column for the batch's rows. The batch must not be empty. Call it at most once for each column
     * and batch.
     */
    public void read(int column, Vector into) throws IOException {
        try {
            columns.get(column).read(into);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        bytesPerRow += (double) into.takeCopiedBytes() / batch.rows;
        Limits.checkHeap("the values of some rows", (long) (bytesPerRow * batch.rows), 4);
    }

    private boolean nextRowGroup() {
        RowGroupIterator.SelectedGroup next = rowGroups.next();
        if (next != null) {
            groupStart = next.firstRow();
            groupEnd = groupStart + next.group().getNum_rows();
            ranges.addAll(next.ranges());
            start(next.group());
        }
        return next != null;
    }

    private void start(RowGroup group) {
        int window = FETCH_BYTES / Math.max(1, chunks.size());
        double bytes = 0;
        for (ColumnChunkReader chunk : chunks) {
            ColumnMetaData metadata = ParquetFile.chunk(group, chunk.leaf().column());
            chunk.moveTo(group, Math.max(MIN_WINDOW, Math.min(window, MAX_WINDOW)));
            bytes += metadata.getTotal_uncompressed_size() + 16.0 * metadata.getNum_values();
        }
        maxRowsByFooter =
                (int) Math.max(1, Math.min(MAX_BATCH_ROWS, group.getNum_rows() * (BATCH_BYTES / Math.max(1, bytes))));
    }

    @Override
    public void close() throws IOException {
        buffers.close();
        if (lender != null) {
            buffers.swapWith(lender);
            lender = null;
        }
        file.close();
    }
}
