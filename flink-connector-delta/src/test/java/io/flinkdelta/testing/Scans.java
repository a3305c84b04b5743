package io.flinkdelta.testing;

import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.plan.Binder;
import io.flinkdelta.plan.FilePlanner;
import io.flinkdelta.plan.Progress;
import io.flinkdelta.read.Batch;
import io.flinkdelta.read.SliceReader;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.MetadataColumn;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Slice;
import io.flinkdelta.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** Plans and reads a table without a cluster. */
public final class Scans {
    private Scans() {}

    public static RowType rowType(Struct schema) {
        return (RowType) schema.toFlink().getLogicalType();
    }

    /** All the columns of a version, and then some metadata columns. */
    public static ScanSpec spec(Location table, long version, long splitSize, MetadataColumn... metadata)
            throws IOException {
        Snapshot snapshot = new DeltaLog(table, true).snapshot(version);
        List<List<Integer>> all = IntStream.range(0, snapshot.schema().fields().size())
                .mapToObj(List::of)
                .toList();
        Binding binding = new Binder(table, snapshot, rowType(snapshot.schema())).bind(all, List.of(metadata));
        return new ScanSpec(
                table, new BoundVersion(snapshot.metadata().id(), version, null, binding), ZoneOffset.UTC, splitSize);
    }

    public static List<Slice> files(ScanSpec spec) throws IOException {
        List<Slice> slices = new ArrayList<>();
        try (FilePlanner planner =
                new FilePlanner(spec.table(), spec.snapshot(), spec.partitionZone(), new Progress.NotStarted())) {
            FilePlanner.Step step;
            do {
                step = planner.next();
                slices.addAll(step.slices());
            } while (!(step.progress() instanceof Progress.Finished));
        }
        return slices;
    }

    /** The rows of a version, as {@link Values}. */
    public static List<List<Object>> rows(Path table, long version) throws IOException {
        ScanSpec spec = spec(Location.of(table.toString()), version, Long.MAX_VALUE);
        RowType type =
                rowType(new DeltaLog(spec.table(), true).snapshot(version).schema());
        List<List<Object>> rows = new ArrayList<>();
        for (Slice slice : files(spec)) {
            read(spec, slice, 0, row -> rows.add(Values.ofRow(row, type)));
        }
        return rows;
    }

    /** The first column of a version, which must be a BIGINT. */
    public static List<Long> ids(Path table, long version) throws IOException {
        return rows(table, version).stream().map(row -> (Long) row.get(0)).toList();
    }

    public static void read(ScanSpec spec, Slice slice, long firstRow, Consumer<RowData> rows) throws IOException {
        Batch batch = new Batch(spec.snapshot().binding());
        try (SliceReader reader = new SliceReader(spec.table(), spec.snapshot(), slice, firstRow)) {
            while (reader.read(batch)) {
                IntStream.range(0, batch.size()).forEach(n -> rows.accept(batch.row(n)));
            }
        }
    }

    public static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }
}
