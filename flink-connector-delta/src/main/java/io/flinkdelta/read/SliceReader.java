package io.flinkdelta.read;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.filter.EvaluationException;
import io.flinkdelta.filter.RowFilter;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.parquet.ParquetReader;
import io.flinkdelta.parquet.Probe;
import io.flinkdelta.parquet.Pruner;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.Binding.FromFile;
import io.flinkdelta.split.Binding.FromPartition;
import io.flinkdelta.split.Binding.Output;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Change;
import io.flinkdelta.split.DataFile;
import io.flinkdelta.split.Slice;
import io.flinkdelta.storage.DeltaTable;
import io.flinkdelta.storage.FileErrors;
import io.flinkdelta.storage.IoFuture;
import io.flinkdelta.storage.Prefetcher;
import io.flinkdelta.vector.BytesVector;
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
    static final String IF_MISSING =
            "VACUUM may have removed it. Read from a newer version, or restore the file and keep removed"
                    + " files for longer (delta.deletedFileRetentionDuration).";
    static final String IF_DAMAGED = "Restore it from a backup, or read a version without it.";

    private final ReadContext context;
    private final DeltaTable table;
    private final BoundVersion snapshot;
    private final Slice slice;
    private final LogColumns logColumns;
    private final VariantFaults faults;
    private final long firstRow;

    /** The rows of a batch that are live, and then those of them that pass. */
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
    public SliceReader(ReadContext context, BoundVersion snapshot, Slice slice, long firstRow) {
        this.context = context;
        this.table = context.spec.table();
        this.snapshot = snapshot;
        this.slice = slice;
        this.firstRow = firstRow;
        logColumns = new LogColumns(table, snapshot, slice.file());
        faults = new VariantFaults(context, logColumns.describe());
    }

    /** Begins to fetch the footer and the deletion vectors of a remote file. A failure waits until the slice is read. */
    void prepare() {
        DataFile file = slice.file();
        if (file.countedRows() != null || table.root().isLocal()) {
            return;
        }
        mask = context.prefetcher.start(this::loadMask);
        if (file.within() == null) {
            opening = context.prefetcher.start(this::openFile);
        }
    }

    /** Goes on to fetch the first rows, if the footer has come. */
    void warmUp() {
        if (parquet == null && opening != null && opening.isDone() && earlyFailure == null) {
            try {
                open(true);
            } catch (IOException | RuntimeException e) {
                earlyFailure = e;
            }
        }
    }

    /** Whether there is nothing left to fetch ahead in this slice. */
    boolean isNearItsEnd() {
        return parquet == null || parquet.isAtLastRowGroup();
    }

    /** Fills the batch with the next rows, which may all be deleted or filtered out. Returns false at the end. */
    public boolean read(Batch batch) throws IOException {
        if (earlyFailure != null) {
            ExceptionUtils.rethrowIOException(earlyFailure);
        }
        logColumns.fillPartitions(batch);
        Long counted = slice.file().countedRows();
        if (counted != null) {
            boolean isDue = !isCounted && firstRow == 0;
            isCounted = true;
            logColumns.fillCounts(batch, counted, 0);
            return isDue;
        }
        // A commit that only grows a vector brings no row back, and then the file is not opened.
        if (slice.file().within() != null && requireNonNull(mask()).leavesNothing()) {
            return false;
        }
        ParquetReader reader = parquet != null ? parquet : open(false);
        reader.borrow(context.workspace);
        boolean hasRows = advance(reader, batch);
        if (hasRows) {
            fill(reader, batch);
        }
        context.counters.bytes().inc(reader.bytesRead() - bytesCounted);
        bytesCounted = reader.bytesRead();
        return hasRows;
    }

    private void fill(ParquetReader reader, Batch batch) throws IOException {
        faults.beginBatch();
        RowFilter filter = reader.allMatch() ? null : context.filter;
        if (filter != null && batch.size() > 0) {
            filter(reader, batch, filter);
        }
        if (batch.size() > 0 && context.spec.request().isAggregated()) {
            logColumns.fillCounts(batch, batch.size(), batch.rowIndex(batch.size() - 1));
        } else if (batch.size() > 0) {
            for (int column = 0; column < batch.isEmitted.length; column++) {
                if (batch.isEmitted[column] && (filter == null || !batch.isFiltered[column])) {
                    decode(reader, batch, column);
                }
            }
            logColumns.fillMetadata(batch);
            readChanges(reader, batch);
        }
    }

    private void readChanges(ParquetReader reader, Batch batch) throws IOException {
        if (slice.file().change() != Change.RECORDED) {
            batch.changes.setAll(slice.file().change() == Change.DELETE);
            return;
        }
        int column = batch.isEmitted.length - 1;
        if (!batch.isEmitted[column]) {
            decode(reader, batch, column);
        }
        try {
            batch.changes.parse((BytesVector) batch.fileColumns.child(column), batch.size());
        } catch (FormatException e) {
            throw explain(e);
        }
    }

    private @Nullable RowMask mask() throws IOException {
        mask = mask != null ? mask : Prefetcher.NONE.start(this::loadMask);
        return mask.await().orElse(null);
    }

    private Optional<RowMask> loadMask() throws IOException {
        return Optional.ofNullable(RowMask.load(table, slice.file()));
    }

    /** Moves the batch on and drops its deleted rows. Returns false at the end. */
    private boolean advance(ParquetReader reader, Batch batch) throws IOException {
        int rows;
        try {
            rows = reader.next();
        } catch (IOException | RuntimeException e) {
            throw explain(e);
        }
        if (rows == 0) {
            return false;
        }
        positions = positions.length < rows ? new int[rows] : positions;
        batch.moveTo(reader.rowIndex(0), rows);
        RowMask live = mask();
        if (live != null) {
            live.rows().checkAgainst(reader.rowCount());
            keep(reader, batch, live.select(reader.rowIndex(0), rows, positions));
        }
        return true;
    }

    private void keep(ParquetReader reader, Batch batch, int count) {
        if (count < batch.size()) {
            reader.keep(positions, count);
            batch.keep(positions, count);
        }
    }

    /** Decodes the filter's columns, and drops the rows that do not pass. */
    private void filter(ParquetReader reader, Batch batch, RowFilter filter) throws IOException {
        for (int column = 0; column < batch.isFiltered.length; column++) {
            if (batch.isFiltered[column]) {
                faults.beginFilter(column);
                readColumn(reader, batch, column);
            }
        }
        faults.endFilter(batch, slice.file().partitionValues());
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
                batch.fileColumns.child(column).keepSlots(positions, passed);
            }
        }
        keep(reader, batch, passed);
    }

    private void decode(ParquetReader reader, Batch batch, int column) throws IOException {
        readColumn(reader, batch, column);
        checkNulls(batch, column);
    }

    private void readColumn(ParquetReader reader, Batch batch, int column) throws IOException {
        try {
            reader.read(column, batch.fileColumns.child(column));
        } catch (IOException | RuntimeException e) {
            throw explain(e);
        }
    }

    private void checkNulls(Batch batch, int column) {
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
                faults,
                context.prefetcher);
    }

    private ParquetReader open(boolean warmsUp) throws IOException {
        try {
            ParquetReader reader = opening != null ? opening.await() : openFile();
            parquet = reader;
            reader.restrictTo(slice.start(), slice.openEnd());
            reader.skipTo(firstRow);
            List<Probe> probes = context.spec.filterInputs(snapshot.binding()).stream()
                    .map(input -> probe(reader, input))
                    .toList();
            reader.pruneBy(new Pruner(
                    context.skipper, probes, context.counters.skippedRowGroups(), context.counters.skippedRows()));
            if (warmsUp) {
                reader.warmUp();
            }
            return reader;
        } catch (IOException | RuntimeException e) {
            throw explain(e);
        }
    }

    private Probe probe(ParquetReader reader, Output input) {
        Binding binding = snapshot.binding();
        if (input instanceof FromPartition partition) {
            Bounds value = binding.boundsOf(partition, slice.file().partitionValues());
            return group -> value;
        }
        return input instanceof FromFile column && context.spec.usesStatistics()
                ? reader.probe(column.path())
                : Probe.UNKNOWN;
    }

    private IOException explain(Exception failure) {
        return new FileErrors(table, logColumns.describe(), IF_MISSING, IF_DAMAGED).explain(failure);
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
