package io.flinkdelta.delta.log.parse;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.common.io.ReadAhead;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.log.stats.FileStatistics;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.format.parquet.reader.ParquetReader;
import io.flinkdelta.format.variant.shredding.VariantErrorHandler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Streams a Parquet checkpoint or sidecar. Each row counts as one entry. It finds the actions by reading one leaf
 * column for each kind, and decodes the other columns only on demand. Most files of a large table are therefore skipped
 * without reading their paths.
 */
final class ParquetActionReader implements ActionReader {
    private final LogFile file;
    private final List<CheckpointColumn> columns;
    private final ParquetReader reader;
    private final StructVector[] markers;
    private final LazyCheckpointColumn[] actions;
    private final @Nullable LazyCheckpointColumn partitions;
    private final CheckpointStatistics statistics;
    private int rows;
    private int row;
    private int column = -1;
    private long position;

    /** The current add's partition values, once they have been decoded. */
    private @Nullable Map<String, @Nullable String> partitionValues;

    ParquetActionReader(
            LogFile file,
            Location location,
            Set<ActionKind> kinds,
            List<StatisticsColumn> wanted,
            Prefetcher prefetcher)
            throws IOException {
        this.file = file;
        columns = CheckpointColumn.of(kinds);
        int count = columns.size();
        List<Field> required = new ArrayList<>();
        columns.forEach(each -> required.add(each.markerOnly()));
        columns.forEach(each -> required.add(each.field()));
        boolean hasPartitions = kinds.contains(ActionKind.PARTITION_VALUES);
        if (hasPartitions) {
            required.add(CheckpointColumn.PARTITION_VALUES);
        }
        List<Field> optional = new ArrayList<>(
                kinds.contains(ActionKind.STATISTICS) ? CheckpointStatistics.fields(wanted) : List.of());
        reader = open(location, required, optional, prefetcher);
        reader.prefetchOnly(columns.stream().map(CheckpointColumn::markerPath).toList());

        markers = new StructVector[count];
        Arrays.setAll(markers, i -> (StructVector) Vector.of(required.get(i).type()));
        actions = new LazyCheckpointColumn[count];
        Arrays.setAll(actions, i -> new LazyCheckpointColumn(reader, count + i, required.get(count + i)));
        partitions =
                hasPartitions ? new LazyCheckpointColumn(reader, 2 * count, CheckpointColumn.PARTITION_VALUES) : null;
        statistics = new CheckpointStatistics(wanted, reader, optional, required.size());
    }

    /**
     * Opens the file. If its schema does not match, it drops optional fields from the front and tries again, because
     * statistics may be typed for an older schema.
     */
    private ParquetReader open(Location location, List<Field> required, List<Field> optional, Prefetcher prefetcher)
            throws IOException {
        while (true) {
            Struct wanted = new Struct(
                    Stream.concat(required.stream(), optional.stream()).toList());
            try {
                return ParquetReader.open(
                        file.table().io(), location, file.size(), wanted, VariantErrorHandler.FATAL, prefetcher);
            } catch (FormatException e) {
                if (optional.isEmpty()) {
                    throw e;
                }
                optional.remove(0);
            }
        }
    }

    /** Begins to fetch the first rows. It closes the file if that fails. */
    ParquetActionReader prefetch() throws IOException {
        try {
            reader.prefetch(ReadAhead.MAX_PREFETCHED);
            return this;
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(this);
            throw e;
        }
    }

    @Override
    public @Nullable ActionKind advance() throws IOException {
        partitionValues = null;
        while (row < rows || readBatch()) {
            while (++column < markers.length) {
                if (!markers[column].isNull(row)) {
                    position = reader.rowIndex(row) + 1;
                    return columns.get(column).kind();
                }
            }
            column = -1;
            row++;
        }
        return null;
    }

    private boolean readBatch() throws IOException {
        try {
            rows = reader.next();
            for (int i = 0; rows > 0 && i < markers.length; i++) {
                reader.read(i, markers[i]);
            }
        } catch (IOException | RuntimeException e) {
            throw file.classify(e);
        }
        row = 0;
        return rows > 0;
    }

    @Override
    public Action action() throws IOException {
        CheckpointColumn current = columns.get(column);
        Map<String, @Nullable String> partition = current.kind() == ActionKind.ADD ? partitionValues() : null;
        try {
            return current.parser().parse(new CheckpointRow(actions[column].values(), row), partition);
        } catch (IOException | RuntimeException e) {
            throw file.classify(e);
        }
    }

    @Override
    public long size() {
        return new CheckpointRow(markers[column], row).number(0, -1);
    }

    @Override
    public @Nullable Map<String, @Nullable String> partitionValues() throws IOException {
        if (partitionValues == null && partitions != null) {
            try {
                CheckpointRow add = new CheckpointRow(partitions.values(), row);
                partitionValues = add.isNull(0) ? null : add.map(0);
            } catch (IOException | RuntimeException e) {
                throw file.classify(e);
            }
        }
        return partitionValues;
    }

    @Override
    public FileStatistics statistics() throws IOException {
        try {
            return statistics.of(row);
        } catch (IOException e) {
            throw file.classify(e);
        }
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public long fingerprint() {
        return reader.fingerprint();
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
