package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.vector.RowView;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.shredding.VariantErrorHandler;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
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
        return read(Tables.locate(file), Files.size(file), type, setUp);
    }

    static List<Object> read(Location file, long size, Struct type, Consumer<ParquetReader> setUp) throws IOException {
        StructVector batch = new StructVector(type);
        RowView view = new RowView(
                IntStream.range(0, type.fields().size()).mapToObj(batch::child).toArray(Vector[]::new));
        RowType rowType = Scans.rowType(type);
        List<Object> rows = new ArrayList<>();
        Prefetcher threads = Prefetcher.FOR_DATA_FILES;
        try (ParquetReader reader =
                ParquetReader.open(Tables.IO, file, size, type, VariantErrorHandler.FATAL, threads)) {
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

    /**
     * Reads random rows as a filter does: it drops some, reads some columns, drops more, and then reads the other
     * columns. The keys are the indexes of the rows that were left.
     */
    static Map<Integer, Object> sample(Path file, Struct type, Random random) throws IOException {
        return sample(Tables.locate(file), Files.size(file), type, random);
    }

    static Map<Integer, Object> sample(Location file, long size, Struct type, Random random) throws IOException {
        StructVector batch = new StructVector(type);
        int columns = type.fields().size();
        RowView view =
                new RowView(IntStream.range(0, columns).mapToObj(batch::child).toArray(Vector[]::new));
        Map<Integer, Object> rows = new HashMap<>();
        Prefetcher threads = Prefetcher.FOR_DATA_FILES;
        try (ParquetReader reader =
                ParquetReader.open(Tables.IO, file, size, type, VariantErrorHandler.FATAL, threads)) {
            for (int count = reader.next(); count > 0; count = reader.next()) {
                int[] live = keepSome(reader, count, random);
                int early = live.length == 0 ? 0 : random.nextInt(columns + 1);
                for (int column = 0; column < early; column++) {
                    reader.read(column, batch.child(column));
                }
                int[] passed = keepSome(reader, live.length, random);
                for (int column = 0; passed.length > 0 && column < columns; column++) {
                    if (column < early) {
                        batch.child(column).compact(passed, passed.length);
                    } else {
                        reader.read(column, batch.child(column));
                    }
                }
                for (int row = 0; row < passed.length; row++) {
                    view.moveTo(row);
                    rows.put((int) reader.rowIndex(row), Values.ofRow(view, Scans.rowType(type)));
                }
            }
        }
        return rows;
    }

    /** Keeps all rows, none, a scattered few, or a few runs. */
    private static int[] keepSome(ParquetReader reader, int count, Random random) {
        double share = new double[] {1, 1, 0.99, 0.9, 0.5, 0.02, 0}[random.nextInt(7)];
        int run = random.nextBoolean() ? 1 : 1 + random.nextInt(400);
        double[] draws = random.doubles(count / run + 1).toArray();
        int[] kept = IntStream.range(0, count)
                .filter(row -> draws[row / run] < share)
                .toArray();
        if (kept.length < count) {
            reader.retainRows(kept, kept.length);
        }
        return kept;
    }
}
