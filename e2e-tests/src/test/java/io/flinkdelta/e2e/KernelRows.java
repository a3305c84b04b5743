package io.flinkdelta.e2e;

import static java.util.stream.Collectors.joining;

import io.delta.kernel.Scan;
import io.delta.kernel.Table;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.LongType;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Reads a local table with Delta Kernel, as the oracle. The columns must be longs or strings. */
final class KernelRows {
    /** Spark made its 30 versions, with the columns {@code id}, {@code p} and {@code n}. */
    static final Path HISTORY = Path.of("../flink-connector-delta/src/test/tables/spark-history")
            .toAbsolutePath()
            .normalize();

    private static final Engine ENGINE = DefaultEngine.create(new Configuration());

    private KernelRows() {}

    /** Returns a version's rows as {@link Session#rows} prints them. */
    static List<String> of(Path table, long version) throws IOException {
        Scan scan = scan(table, version);
        Row state = scan.getScanState(ENGINE);
        List<String> rows = new ArrayList<>();
        for (Row file : files(scan)) {
            var stored = ENGINE.getParquetHandler()
                    .readParquetFiles(
                            Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                            ScanStateRow.getPhysicalDataReadSchema(state),
                            Optional.empty());
            rows.addAll(Scan.transformPhysicalData(ENGINE, state, file, stored.map(FileReadResult::getData))
                    .flatMap(FilteredColumnarBatch::getRows)
                    .map(KernelRows::print)
                    .toInMemoryList());
        }
        return rows;
    }

    /** Returns a version's data files. */
    static List<Path> files(Path table, long version) {
        return files(scan(table, version)).stream()
                .map(file -> Path.of(
                        URI.create(InternalScanFileUtils.getAddFileStatus(file).getPath())))
                .toList();
    }

    private static Scan scan(Path table, long version) {
        return Table.forPath(ENGINE, table.toString())
                .getSnapshotAsOfVersion(ENGINE, version)
                .getScanBuilder()
                .build();
    }

    private static List<Row> files(Scan scan) {
        return scan.getScanFiles(ENGINE).flatMap(FilteredColumnarBatch::getRows).toInMemoryList();
    }

    private static String print(Row row) {
        return IntStream.range(0, row.getSchema().length())
                .mapToObj(i -> row.isNullAt(i)
                        ? "null"
                        : row.getSchema().at(i).getDataType() instanceof LongType
                                ? Long.toString(row.getLong(i))
                                : row.getString(i))
                .collect(joining(", "));
    }
}
