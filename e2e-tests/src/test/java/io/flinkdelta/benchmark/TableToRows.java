package io.flinkdelta.benchmark;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.e2e.PathTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToLongFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.apache.flink.formats.parquet.ParquetColumnarRowInputFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One query by one reader on one thread, from opening the files to the last row. */
@State(Scope.Thread)
public class TableToRows {
    /** Only the connector knows of Delta. The others are given the files. */
    public enum Reader {
        CONNECTOR,
        CONNECTOR_WITH_DELETIONS,
        /** It decodes every value, and only counts the rows. */
        CONNECTOR_WITHOUT_GETTERS,
        FLINK_PARQUET,
        DUCKDB
    }

    @Param
    public Query query;

    @Param
    public Reader reader;

    private Callable<Long> scan;
    private long expected;

    @Setup
    public void plan() throws IOException, SQLException {
        TpchTable table = TpchTable.of(Path.of(System.getProperty(Layout.FOLDER)), query);
        long version = reader == Reader.CONNECTOR_WITH_DELETIONS ? TpchTable.WITH_DELETIONS : TpchTable.WHOLE;
        expected = reader == Reader.CONNECTOR_WITHOUT_GETTERS ? table.rows(query, version) : table.sum(query, version);
        scan = switch (reader) {
            case CONNECTOR, CONNECTOR_WITH_DELETIONS -> connector(table, version, this::sum);
            case CONNECTOR_WITHOUT_GETTERS -> connector(table, version, RowBatch::size);
            case FLINK_PARQUET -> flinkParquet(table);
            case DUCKDB -> duckDb(table);
        };
    }

    @Benchmark
    public void read() throws Exception {
        Harness.check(scan.call(), expected);
    }

    private Callable<Long> connector(TpchTable table, long version, ToLongFunction<RowBatch> use) throws IOException {
        DeltaTable root = PathTables.open(table.root());
        DeltaScan delta = DeltaScan.of(new DeltaLog(root), root, version, query.type());
        List<PlannedSlice> files = new ArrayList<>();
        delta.plan(files::addAll);
        return () -> delta.read(files, use);
    }

    private long sum(RowBatch batch) {
        long sum = 0;
        for (int n = 0; n < batch.size(); n++) {
            sum += query.sum(batch.row(n));
        }
        return sum;
    }

    private Callable<Long> flinkParquet(TpchTable table) {
        // The batch size is that of the filesystem connector.
        BulkFormat<RowData, FileSourceSplit> format = new ParquetColumnarRowInputFormat<>(
                new org.apache.hadoop.conf.Configuration(),
                query.type(),
                InternalTypeInfo.of(query.type()),
                2048,
                true,
                true);
        return () -> {
            long sum = 0;
            for (Path file : table.files()) {
                long size = Files.size(file);
                FileSourceSplit split =
                        new FileSourceSplit("", new org.apache.flink.core.fs.Path(file.toUri()), 0, size, 0, size);
                try (BulkFormat.Reader<RowData> batches = format.createReader(new Configuration(), split)) {
                    for (var batch = batches.readBatch(); batch != null; batch = batches.readBatch()) {
                        sum += sum(batch);
                    }
                }
            }
            return sum;
        };
    }

    private long sum(BulkFormat.RecordIterator<RowData> batch) {
        long sum = 0;
        for (RecordAndPosition<RowData> next = batch.next(); next != null; next = batch.next()) {
            sum += query.sum(next.getRecord());
        }
        batch.releaseBatch();
        return sum;
    }

    /** It sums whole vectors and hands over no row. Its cache of file contents is off, as the others have none. */
    private Callable<Long> duckDb(TpchTable table) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:;threads=1;enable_external_file_cache=false"
                + ";autoinstall_known_extensions=false;autoload_known_extensions=false");
        String sql = "SELECT %s FROM read_parquet('%s/*.parquet')".formatted(sums(query.type(), ""), table.root());
        return () -> {
            try (Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                result.next();
                return result.getBigDecimal(1).longValueExact();
            }
        };
    }

    private static String sums(RowType type, String item) {
        return type.getFields().stream()
                .map(field -> sum(
                        item + field.getName(),
                        field.getType(),
                        item.isEmpty() ? "sum(%s)" : "sum(list_sum([%s for item in items]))"))
                .collect(joining(" + "));
    }

    private static String sum(String value, LogicalType type, String sum) {
        return switch (type.getTypeRoot()) {
            case DECIMAL -> "100 * " + sum.formatted(value);
            case DATE -> sum.formatted(value + " - DATE '1970-01-01'");
            case VARCHAR -> sum.formatted("strlen(" + value + ")");
            case ARRAY -> sums((RowType) type.getChildren().get(0), "item.");
            default -> sum.formatted(value);
        };
    }
}
