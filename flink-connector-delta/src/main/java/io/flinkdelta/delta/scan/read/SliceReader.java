package io.flinkdelta.delta.scan.read;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.expr.EvaluationException;
import io.flinkdelta.common.expr.RowFilter;
import io.flinkdelta.common.io.IoFuture;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromFile;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromPartition;
import io.flinkdelta.delta.scan.spec.ColumnBinding.Output;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.FileSummary;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.FileErrors;
import io.flinkdelta.format.parquet.pruning.BoundsSource;
import io.flinkdelta.format.parquet.pruning.RowGroupPruner;
import io.flinkdelta.format.parquet.reader.ParquetReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Reads one slice in batches. Its errors name the file and the version. Owned by one thread. */
@Internal
public final class SliceReader implements Closeable {
    public static final String IF_MISSING =
            "VACUUM may have removed it. Read from a newer version, or restore the file and keep removed"
                    + " files for longer (delta.deletedFileRetentionDuration).";
    public static final String IF_DAMAGED = "Restore it from a backup, or read a version without it.";

    private final ReadContext context;
    private final DeltaTable table;
    private final VersionBinding snapshot;
    private final FileSlice slice;
    private final LogColumnFiller logColumns;
    private final VariantErrorPolicy variantErrors;
    private final long firstRow;

    /** The positions of a batch's live rows, and later of those that pass the filter. */
    private int[] positions = new int[0];

    private boolean isCounted;
    private @Nullable ParquetReader parquet;
    private @Nullable IoFuture<ParquetReader> opening;
    private @Nullable IoFuture<Optional<RowMask>> mask;
    private @Nullable Exception earlyFailure;
    private long bytesCounted;

    /**
     * Opens nothing yet.
     *
     * @param firstRow rows before this index in the file are left out
     */
    public SliceReader(ReadContext context, VersionBinding snapshot, FileSlice slice, long firstRow) {
        this.context = context;
        this.table = context.spec.table();
        this.snapshot = snapshot;
        this.slice = slice;
        this.firstRow = firstRow;
        logColumns = new LogColumnFiller(table, snapshot, slice.file());
        variantErrors = new VariantErrorPolicy(context, logColumns.describe());
    }

    /**
     * Starts fetching the footer and the deletion vectors of a remote file. A failure is thrown only when the slice is
     * read.
     */
    void startOpening() {
        ScanFile file = slice.file();
        if (file.summary() != null) {
            return;
        }
        if (file.deletionVector() != null || file.onlyRowsIn() != null) {
            mask = Prefetcher.FOR_DATA_FILES.submit(this::loadMask);
        }
        // A vector that has grown restores no rows, as a rule, and the file is then not opened at all.
        if (file.onlyRowsIn() == null
                || file.deletionVector() == null
                || file.onlyRowsIn().cardinality() > file.deletionVector().cardinality()) {
            opening = Prefetcher.FOR_DATA_FILES.submit(this::openFile);
        }
    }

    /** Whether reading would not have to wait for the footer. */
    boolean hasFooter() {
        return opening == null || opening.isDone();
    }

    /** Waits for the footer, if it is being fetched. */
    void awaitFooter() throws IOException {
        if (opening != null && parquet == null && earlyFailure == null) {
            open();
        }
    }

    /** Starts fetching the next rows, up to a number of bytes. Returns how many of them are left for later slices. */
    long prefetch(long maxBytes) {
        if (!hasFooter() || earlyFailure != null) {
            return 0;
        } else if (opening == null) {
            return maxBytes;
        }
        try {
            return prefetch(parquet != null ? parquet : open(), maxBytes);
        } catch (IOException | RuntimeException e) {
            earlyFailure = e;
            return 0;
        }
    }

    private long prefetch(ParquetReader reader, long maxBytes) throws IOException {
        try {
            return reader.prefetch(maxBytes);
        } catch (IOException | RuntimeException e) {
            throw classify(e);
        }
    }

    /** Fills the batch with the next rows, which may all be deleted or filtered out. Returns false at the end. */
    public boolean read(RowBatch batch) throws IOException {
        if (earlyFailure != null) {
            ExceptionUtils.rethrowIOException(earlyFailure);
        }
        logColumns.fillPartitions(batch);
        FileSummary summary = slice.file().summary();
        if (summary != null) {
            boolean isDue = !isCounted && firstRow == 0;
            isCounted = true;
            context.aggregator.fill(batch, summary, 0);
            return isDue;
        }
        // If a commit only adds rows to a deletion vector, it restores no rows, and the file need not be opened.
        if (slice.file().onlyRowsIn() != null && requireNonNull(mask()).isEmpty()) {
            return false;
        }
        ParquetReader reader = parquet != null ? parquet : open();
        reader.borrowBuffers(context.buffers);
        boolean hasRows = advance(reader, batch);
        if (hasRows) {
            fill(reader, batch);
        }
        context.counters.bytes().inc(reader.bytesRead() - bytesCounted);
        bytesCounted = reader.bytesRead();
        return hasRows;
    }

    private void fill(ParquetReader reader, RowBatch batch) throws IOException {
        variantErrors.beginBatch();
        RowFilter filter = reader.allMatch() ? null : context.filter;
        if (filter != null && batch.size() > 0) {
            filter(reader, batch, filter);
        }
        if (batch.size() > 0) {
            for (int column = 0; column < batch.isEmitted.length; column++) {
                if (batch.isEmitted[column] && (filter == null || !batch.isFiltered[column])) {
                    decode(reader, batch, column);
                }
            }
            logColumns.fillMetadata(batch);
            readChanges(reader, batch);
            if (context.spec.pushdowns().isAggregated()) {
                context.aggregator.fill(batch, context.aggregator.summarize(batch), batch.rowIndex(batch.size() - 1));
            }
        }
    }

    private void readChanges(ParquetReader reader, RowBatch batch) throws IOException {
        if (slice.file().change() != FileChange.RECORDED) {
            batch.changes.setAll(slice.file().change() == FileChange.DELETE);
            return;
        }
        int column = batch.isEmitted.length - 1;
        if (!batch.isEmitted[column]) {
            decode(reader, batch, column);
        }
        try {
            batch.changes.parse((BytesVector) batch.fileColumns.child(column), batch.size());
        } catch (FormatException e) {
            throw classify(e);
        }
    }

    private @Nullable RowMask mask() throws IOException {
        mask = mask != null ? mask : Prefetcher.NONE.submit(this::loadMask);
        return mask.await().orElse(null);
    }

    private Optional<RowMask> loadMask() throws IOException {
        return Optional.ofNullable(RowMask.load(table, slice.file()));
    }

    /** Moves the batch on and drops its deleted rows. Returns false at the end. */
    private boolean advance(ParquetReader reader, RowBatch batch) throws IOException {
        int rows;
        try {
            rows = reader.next();
        } catch (IOException | RuntimeException e) {
            throw classify(e);
        }
        if (rows == 0) {
            return false;
        }
        positions = positions.length < rows ? new int[rows] : positions;
        batch.moveTo(reader.rowIndex(0), rows);
        RowMask live = mask();
        if (live != null) {
            live.rows().checkAgainst(reader.rowCount());
            retain(reader, batch, live.select(reader.rowIndex(0), rows, positions));
        }
        return true;
    }

    private void retain(ParquetReader reader, RowBatch batch, int count) {
        if (count < batch.size()) {
            reader.retainRows(positions, count);
            batch.retain(positions, count);
        }
    }

    /** Decodes the filter's columns, and drops the rows that do not pass. */
    private void filter(ParquetReader reader, RowBatch batch, RowFilter filter) throws IOException {
        for (int column = 0; column < batch.isFiltered.length; column++) {
            if (batch.isFiltered[column]) {
                variantErrors.beginFilter(column);
                readColumn(reader, batch, column);
            }
        }
        variantErrors.endFilter(batch, slice.file().partitionValues());
        for (int column = 0; column < batch.isFiltered.length; column++) {
            if (batch.isFiltered[column]) {
                checkNulls(batch, column);
            }
        }
        int passed;
        try {
            passed = filter.apply(batch.filterInputs, batch.size(), positions);
        } catch (EvaluationException e) {
            throw table.error(
                    "The filter %s failed on row %d of %s: %s. Change the filter so that it takes every value."
                            .formatted(e.getMessage(), batch.rowIndex(e.slot()), logColumns.describe(), e.getCause()),
                    e.getCause());
        }
        for (int column = 0; passed < batch.size() && column < batch.isFiltered.length; column++) {
            if (batch.isFiltered[column] && batch.isEmitted[column]) {
                batch.fileColumns.child(column).compact(positions, passed);
            }
        }
        retain(reader, batch, passed);
    }

    private void decode(ParquetReader reader, RowBatch batch, int column) throws IOException {
        readColumn(reader, batch, column);
        checkNulls(batch, column);
    }

    private void readColumn(ParquetReader reader, RowBatch batch, int column) throws IOException {
        try {
            reader.read(column, batch.fileColumns.child(column));
        } catch (IOException | RuntimeException e) {
            throw classify(e);
        }
    }

    private void checkNulls(RowBatch batch, int column) {
        NotNullCheck check = batch.notNullChecks[column];
        String violation = check == null ? null : check.violation(batch);
        if (violation != null) {
            throw table.error("Column %s of %s, but it is declared NOT NULL. Declare it nullable."
                    .formatted(violation, logColumns.describe()));
        }
    }

    private ParquetReader openFile() throws IOException {
        return ParquetReader.openData(
                table.io(),
                table.resolve(slice.file().path()),
                slice.file().size(),
                snapshot.binding().fileColumns(),
                context.spec.writerZone(),
                variantErrors,
                Prefetcher.FOR_DATA_FILES);
    }

    private ParquetReader open() throws IOException {
        try {
            ParquetReader reader = opening != null ? opening.await() : openFile();
            parquet = reader;
            reader.restrictTo(slice.start(), slice.openEnd());
            reader.skipTo(firstRow);
            List<BoundsSource> boundsSources = context.spec.filterInputs(snapshot.binding()).stream()
                    .map(input -> boundsSource(reader, input))
                    .toList();
            reader.pruneBy(new RowGroupPruner(
                    context.evaluator,
                    boundsSources,
                    context.counters.skippedRowGroups(),
                    context.counters.skippedRows()));

            return reader;
        } catch (IOException | RuntimeException e) {
            throw classify(e);
        }
    }

    private BoundsSource boundsSource(ParquetReader reader, Output input) {
        ColumnBinding binding = snapshot.binding();
        if (input instanceof FromPartition partition) {
            ColumnBounds value = binding.boundsOf(partition, slice.file().partitionValues());
            return group -> value;
        }
        return input instanceof FromFile column && context.spec.usesStatistics()
                ? reader.boundsSource(column.path())
                : BoundsSource.UNKNOWN;
    }

    private IOException classify(Exception failure) {
        return new FileErrors(table, logColumns.describe(), IF_MISSING, IF_DAMAGED).classify(failure);
    }

    @Override
    public void close() throws IOException {
        if (mask != null) {
            mask.discard();
        }
        if (parquet != null) {
            parquet.close();
        } else if (opening != null) {
            opening.discard();
        }
    }
}
