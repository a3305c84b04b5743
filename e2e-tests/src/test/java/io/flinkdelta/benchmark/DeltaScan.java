package io.flinkdelta.benchmark;

import io.flinkdelta.filter.Filter;
import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.plan.Binder;
import io.flinkdelta.plan.FilePlanner;
import io.flinkdelta.plan.JoinKeys;
import io.flinkdelta.plan.Outlook;
import io.flinkdelta.plan.Planned;
import io.flinkdelta.plan.Step;
import io.flinkdelta.read.Batch;
import io.flinkdelta.read.ReadContext;
import io.flinkdelta.read.ReadCounters;
import io.flinkdelta.read.SliceSequence;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Request;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Skipping;
import io.flinkdelta.storage.DeltaTable;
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
        Binding binding = new Binder(table, snapshot, columns, Map.of()).bind(all, List.of(), List.of());
        return new DeltaScan(new ScanSpec(
                table,
                new BoundVersion(snapshot.metadata().id(), version, null, binding),
                ZoneOffset.UTC,
                128 << 20,
                true,
                new Request(Filter.NONE, Skipping.FULL, Request.NO_LIMIT, false),
                null,
                null,
                null));
    }

    /** The same, with no two files in one split. */
    ScanSpec withFileSplits() {
        return new ScanSpec(
                spec.table(), spec.snapshot(), spec.writerZone(), 1 << 20, true, spec.request(), null, null, null);
    }

    /** Hands over the files, a step at a time, for as long as the taker returns true. */
    void plan(Predicate<List<Planned>> taker) throws IOException {
        try (FilePlanner planner = FilePlanner.fromStart(spec, JoinKeys.ANY)) {
            Step step;
            do {
                step = planner.next(false, true);
                if (step.fault() != null) {
                    throw step.fault();
                }
            } while (taker.test(step.files()) && step.outlook().ahead() != Outlook.Ahead.END);
        }
    }

    /** Adds up what a function makes of each batch of some files. */
    long read(List<Planned> files, ToLongFunction<Batch> function) throws IOException {
        Batch batch = new Batch(spec.snapshot().binding(), Filter.NONE);
        long sum = 0;
        try (ReadContext context = new ReadContext(
                        spec, ReadCounters.register(UnregisteredMetricsGroup.createOperatorMetricGroup()));
                SliceSequence slices = new SliceSequence(
                        context,
                        spec.snapshot(),
                        files.stream().map(Planned::slice).toList(),
                        0)) {
            while (slices.read(batch)) {
                sum += function.applyAsLong(batch);
            }
        }
        return sum;
    }
}
