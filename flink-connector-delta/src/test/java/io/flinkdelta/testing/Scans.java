package io.flinkdelta.testing;

import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.bind.ColumnBinder;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.read.SliceReader;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.IncrementalScanSpec;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanDeclaration;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

/** Plans and reads a table without a cluster. */
public final class Scans {
    public static final ScanPushdowns EVERY_ROW =
            new ScanPushdowns(ScanFilter.NONE, SkippingMode.FULL, ScanPushdowns.NO_LIMIT, List.of());

    private Scans() {}

    public static RowType rowType(Struct schema) {
        return (RowType) schema.toFlink().getLogicalType();
    }

    /** All the columns of a version, and then some metadata columns. */
    public static ScanSpec spec(DeltaTable table, long version, long splitSize, MetadataColumn... metadata)
            throws IOException {
        DeltaLog log = new DeltaLog(table);
        Snapshot snapshot = log.snapshot(version);
        List<List<Integer>> all = IntStream.range(0, snapshot.schema().fields().size())
                .mapToObj(List::of)
                .toList();
        ColumnBinding binding = new ColumnBinder(
                        table, snapshot, rowType(snapshot.schema()), Map.of(), VariantRules.VIEW)
                .bind(all, List.of(metadata), List.of());
        return new ScanSpec(
                table,
                new VersionBinding(snapshot.metadata().id(), version, null, binding),
                ZoneOffset.UTC,
                splitSize,
                false,
                EVERY_ROW,
                null,
                null,
                log.commitFile(version));
    }

    /** All the columns of the newest version, from a start on. The second column may be the event time. */
    public static ScanSpec stream(
            DeltaTable table, ScanStart start, ScanEnd end, OnChange onChange, boolean hasEventTime)
            throws IOException {
        DeltaLog log = new DeltaLog(table);
        Snapshot newest = log.snapshot(log.newestVersion());
        List<List<Integer>> all = IntStream.range(0, newest.schema().fields().size())
                .mapToObj(List::of)
                .toList();
        ScanDeclaration declaration = new ScanDeclaration(
                newest.schema(),
                newest.hasColumnMapping(),
                rowType(newest.schema()),
                Map.of(),
                VariantRules.VIEW,
                all,
                List.of(),
                List.of(),
                List.of());
        return new ScanSpec(
                table,
                spec(table, newest.version(), 1).snapshot(),
                ZoneOffset.UTC,
                128 << 20,
                false,
                EVERY_ROW,
                new IncrementalScanSpec(start, end, onChange, Duration.ofSeconds(1), declaration),
                hasEventTime ? new EventTimeSpec(1, List.of(), null) : null,
                null);
    }

    /** Some paths into declared columns, at the newest version. */
    public static ScanSpec spec(
            Path root, RowType ddl, Map<String, VariantPath> sources, List<List<Integer>> projection)
            throws IOException {
        DeltaTable table = Tables.open(root);
        DeltaLog log = new DeltaLog(table);
        Snapshot snapshot = log.snapshot(log.newestVersion());
        ColumnBinding binding = new ColumnBinder(table, snapshot, ddl, sources, VariantRules.VIEW)
                .bind(projection, List.of(), List.of());
        VersionBinding bound = new VersionBinding(snapshot.metadata().id(), snapshot.version(), null, binding);
        return new ScanSpec(table, bound, ZoneOffset.UTC, Long.MAX_VALUE, false, EVERY_ROW, null, null, null);
    }

    /** Returns the paths of the files that a replay has left, and closes it. */
    public static List<String> remainingPaths(LiveFiles files) throws IOException {
        List<String> paths = new ArrayList<>();
        try (files) {
            for (AddFile file = files.next(); file != null; file = files.next()) {
                paths.add(file.path());
            }
        }
        return paths;
    }

    /** Takes a type as SQL spells it. */
    public static LogicalType type(String text) {
        return LogicalTypeParser.parse(text, Scans.class.getClassLoader());
    }

    /** The column {@code v} of each row as {@link Values}, declared with a type. Later files come first. */
    public static List<Object> column(Path root, String declared) throws IOException {
        RowType ddl = (RowType) type("ROW<v " + declared + ">");
        ScanSpec spec = spec(root, ddl, Map.of(), List.of(List.of(0)));
        List<Object> values = new ArrayList<>();
        for (FileSlice slice : files(spec)) {
            read(spec, slice, 0, row -> values.add(Values.ofRow(row, ddl).get(0)));
        }
        return values;
    }

    public static List<FileSlice> files(ScanSpec spec) throws IOException {
        List<FileSlice> slices = new ArrayList<>();
        ScanPlanner.planSteps(spec, step -> {
            step.forEach(file -> slices.add(file.slice()));
            return true;
        });
        return slices;
    }

    /** The rows of a version, as {@link Values}. */
    public static List<List<Object>> rows(Path table, long version) throws IOException {
        ScanSpec spec = spec(Tables.open(table), version, Long.MAX_VALUE);
        RowType type = rowType(new DeltaLog(spec.table()).snapshot(version).schema());
        List<List<Object>> rows = new ArrayList<>();
        for (FileSlice slice : files(spec)) {
            read(spec, slice, 0, row -> rows.add(Values.ofRow(row, type)));
        }
        return rows;
    }

    /** The first column of a version, which must be a BIGINT. */
    public static List<Long> ids(Path table, long version) throws IOException {
        return rows(table, version).stream().map(row -> (Long) row.get(0)).toList();
    }

    public static void read(ScanSpec spec, FileSlice slice, long firstRow, Consumer<RowData> rows) throws IOException {
        read(spec, slice, firstRow, new SimpleCounter(), rows);
    }

    public static void read(ScanSpec spec, FileSlice slice, long firstRow, Counter mismatches, Consumer<RowData> rows)
            throws IOException {
        RowBatch batch =
                new RowBatch(spec.snapshot().binding(), spec.pushdowns().filter());
        try (SliceReader reader = new SliceReader(context(spec, mismatches), spec.snapshot(), slice, firstRow)) {
            while (reader.read(batch)) {
                IntStream.range(0, batch.size()).forEach(n -> rows.accept(batch.row(n)));
            }
        }
    }

    public static ReadContext context(ScanSpec spec, Counter mismatches) {
        return new ReadContext(
                spec, new ReadCounters(mismatches, new SimpleCounter(), new SimpleCounter(), new SimpleCounter()));
    }

    public static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    public static List<PlannedSlice> planned(VersionBinding version, List<FileSlice> slices) {
        return slices.stream().map(slice -> new PlannedSlice(version, slice)).toList();
    }

    public static DeltaSourceSplit split(long id, VersionBinding version, List<FileSlice> slices, long firstRow) {
        return new DeltaSourceSplit(id, planned(version, slices), firstRow);
    }

    public static List<FileSlice> slices(DeltaSourceSplit split) {
        return split.slices().stream().map(PlannedSlice::slice).toList();
    }
}
