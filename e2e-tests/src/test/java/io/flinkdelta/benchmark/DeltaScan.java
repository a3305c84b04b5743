package io.flinkdelta.benchmark;

import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.bind.ColumnBinder;
import io.flinkdelta.delta.scan.read.MultiSliceReader;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.types.logical.RowType;

/** A scan by the connector's planner and reader, without Flink's runtime. */
record DeltaScan(ScanSpec spec) {
    static DeltaScan of(DeltaLog log, DeltaTable table, long version, RowType columns) throws IOException {
        Snapshot snapshot = log.snapshot(version);
        List<List<Integer>> all =
                IntStream.range(0, columns.getFieldCount()).mapToObj(List::of).toList();
        ColumnBinding binding =
                new ColumnBinder(table, snapshot, columns, Map.of(), VariantRules.VIEW).bind(all, List.of(), List.of());
        return new DeltaScan(new ScanSpec(
                table,
                new VersionBinding(snapshot.metadata().id(), version, null, binding),
                ZoneOffset.UTC,
                128 << 20,
                true,
                new ScanPushdowns(ScanFilter.NONE, SkippingMode.FULL, ScanPushdowns.NO_LIMIT, List.of()),
                null,
                null,
                null));
    }

    /** Returns the scan with each file in a split of its own. */
    ScanSpec withFileSplits() {
        return new ScanSpec(
                spec.table(), spec.snapshot(), spec.writerZone(), 1 << 20, true, spec.pushdowns(), null, null, null);
    }

    /** Returns the scan with a watermark on its first column, which counts milliseconds. */
    DeltaScan byEventTime() {
        return new DeltaScan(new ScanSpec(
                spec.table(),
                spec.snapshot(),
                spec.writerZone(),
                spec.splitSize(),
                true,
                spec.pushdowns(),
                null,
                new EventTimeSpec(0, List.of(), 1),
                null));
    }

    /** Passes on the planned files a step at a time, until the predicate returns false. */
    void plan(Predicate<List<PlannedSlice>> taker) throws IOException {
        ScanPlanner.planSteps(spec, taker);
    }

    /** Adds up what a function makes of each batch of some files. */
    long read(List<PlannedSlice> files, ToLongFunction<RowBatch> function) throws IOException {
        RowBatch batch = new RowBatch(spec.snapshot().binding(), ScanFilter.NONE);
        long sum = 0;
        try (ReadContext context = new ReadContext(
                        spec, ReadCounters.register(UnregisteredMetricsGroup.createOperatorMetricGroup()));
                MultiSliceReader slices = new MultiSliceReader(context, files, 0)) {
            while (slices.read(batch)) {
                sum += function.applyAsLong(batch);
            }
        }
        return sum;
    }
}
