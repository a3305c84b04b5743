package io.flinkdelta.parquet;

import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.storage.Location;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Values;
import io.flinkdelta.vector.RowView;
import io.flinkdelta.vector.StructVector;
import io.flinkdelta.vector.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.RowType;

/** Reads a whole file into {@link Values}. */
final class ParquetFiles {
    private ParquetFiles() {}

    static List<Object> read(Path file, Struct type) throws IOException {
        return read(file, type, reader -> {});
    }

    static List<Object> read(Path file, Struct type, Consumer<ParquetReader> setUp) throws IOException {
        StructVector batch = new StructVector(type);
        RowView view = new RowView(
                IntStream.range(0, type.fields().size()).mapToObj(batch::child).toArray(Vector[]::new));
        RowType rowType = Scans.rowType(type);
        List<Object> rows = new ArrayList<>();
        try (ParquetReader reader = ParquetReader.open(Location.of(file.toString()), Files.size(file), type)) {
            setUp.accept(reader);
            for (int count = reader.next(); count > 0; count = reader.next()) {
                for (int column = 0; column < type.fields().size(); column++) {
                    reader.read(column, batch.child(column));
                }
                for (int row = 0; row < count; row++) {
                    view.moveTo(row);
                    rows.add(Values.ofRow(view, rowType));
                }
            }
        }
        return rows;
    }
}
