package io.flinkdelta.log;

import io.flinkdelta.model.Action;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.parquet.ParquetReader;
import io.flinkdelta.storage.Location;
import io.flinkdelta.vector.StructVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Streams a Parquet checkpoint or sidecar, reading only the columns asked for. An entry is a row.
 */
final class ParquetActions implements ActionReader {
    private final LogFile file;
    private final List<CheckpointColumn> columns;
    private final StructVector batch;
    private final ParquetReader reader;
    private final CheckpointStatistics statistics;
    private int rows;
    private int nextRow;
    private int nextColumn;
    private long position;

    ParquetActions(LogFile file, Location location, Set<ActionKind> kinds, List<StatisticsColumn> wanted)
            throws IOException {
        this.file = file;
        columns = CheckpointColumn.of(kinds);
        Struct type = new Struct(columns.stream().map(CheckpointColumn::field).toList());
        batch = new StructVector(type);
        List<Field> optional = new ArrayList<>(
                kinds.contains(ActionKind.STATISTICS) ? CheckpointStatistics.fields(wanted) : List.of());
        reader = open(location, type, optional);
        statistics = new CheckpointStatistics(wanted, reader, optional, columns.size());
    }

    /** Drops optional fields from the front until the rest fit. Statistics may be typed for an older schema. */
    private ParquetReader open(Location location, Struct required, List<Field> optional) throws IOException {
        while (true) {
            try {
                return ParquetReader.open(
                        location,
                        file.size(),
                        new Struct(Stream.concat(required.fields().stream(), optional.stream())
                                .toList()));
            } catch (FormatException e) {
                if (optional.isEmpty()) {
                    throw e;
                }
                optional.remove(0);
            }
        }
    }

    @Override
    public @Nullable Action next() throws IOException {
        try {
            while (nextRow < rows || readBatch()) {
                while (nextColumn < columns.size()) {
                    int column = nextColumn++;
                    if (!batch.child(column).isNull(nextRow)) {
                        position = reader.rowIndex(nextRow) + 1;
                        return columns.get(column).parse((StructVector) batch.child(column), nextRow);
                    }
                }
                nextColumn = 0;
                nextRow++;
            }
            return null;
        } catch (IOException | RuntimeException e) {
            throw file.explain(e);
        }
    }

    private boolean readBatch() throws IOException {
        rows = reader.next();
        for (int i = 0; rows > 0 && i < columns.size(); i++) {
            reader.read(i, batch.child(i));
        }
        nextRow = 0;
        return rows > 0;
    }

    @Override
    public FileStatistics statistics() throws IOException {
        try {
            return statistics.of(nextRow);
        } catch (IOException e) {
            throw file.explain(e);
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
