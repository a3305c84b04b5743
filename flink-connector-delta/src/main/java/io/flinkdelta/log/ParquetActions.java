package io.flinkdelta.log;

import io.flinkdelta.model.Action;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.parquet.ParquetReader;
import io.flinkdelta.storage.Location;
import io.flinkdelta.vector.StructVector;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Streams a Parquet checkpoint or sidecar, reading only the columns asked for. An entry is a row.
 */
final class ParquetActions implements ActionReader {
    private final LogFile file;
    private final List<CheckpointColumn> columns;
    private final StructVector batch;
    private final ParquetReader reader;
    private int rows;
    private int nextRow;
    private int nextColumn;
    private long position;

    ParquetActions(LogFile file, Location location, Set<ActionKind> kinds) throws IOException {
        this.file = file;
        columns = CheckpointColumn.of(kinds);
        Struct type = new Struct(columns.stream().map(CheckpointColumn::field).toList());
        batch = new StructVector(type);
        reader = ParquetReader.open(location, file.size(), type);
    }

    @Override
    public @Nullable Action next() throws IOException {
        try {
            while (nextRow < rows || readBatch()) {
                while (nextColumn < columns.size()) {
                    int column = nextColumn++;
                    if (!batch.child(column).isNull(nextRow)) {
                        position = reader.nextRowIndex() - rows + nextRow + 1;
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
        rows = reader.read(batch);
        nextRow = 0;
        return rows > 0;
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
