package io.flinkdelta.testing;

import io.delta.kernel.Scan;
import io.delta.kernel.Table;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Reads a table with Delta Kernel, into the form of {@link Values}. */
public final class KernelOracle {
    public static final Engine ENGINE = DefaultEngine.create(new Configuration());

    private KernelOracle() {}

    /** Has Kernel write the log checkpoint of a version. */
    public static void checkpoint(Path table, long version) throws IOException {
        Table.forPath(ENGINE, table.toString()).checkpoint(ENGINE, version);
    }

    public static List<List<Object>> rows(Path table, long version) throws IOException {
        Scan scan = Table.forPath(ENGINE, table.toString())
                .getSnapshotAsOfVersion(ENGINE, version)
                .getScanBuilder()
                .build();
        Row state = scan.getScanState(ENGINE);
        List<List<Object>> rows = new ArrayList<>();
        for (FilteredColumnarBatch files : scan.getScanFiles(ENGINE).toInMemoryList()) {
            for (Row file : files.getRows().toInMemoryList()) {
                var physical = ENGINE.getParquetHandler()
                        .readParquetFiles(
                                Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                                ScanStateRow.getPhysicalDataReadSchema(state),
                                Optional.empty())
                        .map(FileReadResult::getData);
                try (CloseableIterator<FilteredColumnarBatch> batches =
                        Scan.transformPhysicalData(ENGINE, state, file, physical)) {
                    batches.forEachRemaining(batch -> addRows(batch, rows));
                }
            }
        }
        return rows;
    }

    /** How often each row is there. */
    public static Map<List<Object>, Long> counts(Path table, long version) throws IOException {
        return rows(table, version).stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    private static void addRows(FilteredColumnarBatch batch, List<List<Object>> rows) {
        for (int row = 0; row < batch.getData().getSize(); row++) {
            if (batch.getSelectionVector().isEmpty()
                    || batch.getSelectionVector().get().getBoolean(row)) {
                rows.add(fields(batch.getData().getSchema(), batch.getData()::getColumnVector, row));
            }
        }
    }

    private static List<Object> fields(StructType type, IntFunction<ColumnVector> vectors, int row) {
        return IntStream.range(0, type.length())
                .mapToObj(i -> value(vectors.apply(i), row))
                .toList();
    }

    private static Object value(ColumnVector vector, int row) {
        DataType type = vector.getDataType();
        if (vector.isNullAt(row)) {
            return null;
        } else if (type instanceof StructType struct) {
            return fields(struct, vector::getChild, row);
        } else if (type instanceof ArrayType) {
            var array = vector.getArray(row);
            return IntStream.range(0, array.getSize())
                    .mapToObj(i -> value(array.getElements(), i))
                    .toList();
        } else if (type instanceof MapType) {
            var map = vector.getMap(row);
            Map<Object, Object> entries = new LinkedHashMap<>();
            IntStream.range(0, map.getSize())
                    .forEach(i -> entries.put(value(map.getKeys(), i), value(map.getValues(), i)));
            return entries;
        } else if (type instanceof DecimalType decimal) {
            return vector.getDecimal(row).setScale(decimal.getScale(), RoundingMode.UNNECESSARY);
        }
        return switch (type.toString()) {
            case "boolean" -> vector.getBoolean(row);
            case "byte" -> (long) vector.getByte(row);
            case "short" -> (long) vector.getShort(row);
            case "integer", "date" -> (long) vector.getInt(row);
            case "long", "timestamp", "timestamp_ntz" -> vector.getLong(row);
            case "float" -> vector.getFloat(row);
            case "double" -> vector.getDouble(row);
            case "string" -> vector.getString(row);
            case "binary" -> HexFormat.of().formatHex(vector.getBinary(row));
            default -> throw new IllegalArgumentException(type.toString());
        };
    }
}
