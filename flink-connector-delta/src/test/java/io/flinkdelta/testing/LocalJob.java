package io.flinkdelta.testing;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.delta.scan.PlanningResult;
import io.flinkdelta.delta.scan.PlanningStatus;
import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.read.MultiSliceReader;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.rewrite.CopyCanceller;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.flink.source.split.SplitQueue;
import io.flinkdelta.flink.source.state.EnumeratorState;
import io.flinkdelta.flink.source.state.EnumeratorStateSerializer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.RowType;

/**
 * Runs a scan on the caller's thread, as a job would: it takes a checkpoint after each step of the planner, and goes
 * back to the last one when the storage fails.
 */
public final class LocalJob {
    private static final EnumeratorStateSerializer FORMAT = new EnumeratorStateSerializer();

    private final ScanSpec spec;
    private final RowType type;
    private final List<Emitted> committed = new ArrayList<>();
    private byte[] checkpoint;

    public record Emitted(long version, boolean isRetraction, List<Object> values) {}

    /** Takes a scan of all the columns of a schema. */
    public LocalJob(ScanSpec spec, Struct schema) throws IOException {
        this.spec = spec;
        type = Scans.rowType(schema);
        checkpoint = FORMAT.serialize(EnumeratorState.initial(spec));
    }

    /** The rows up to the last checkpoint. */
    public List<Emitted> committed() {
        return committed;
    }

    /** Returns how often each row is in the table after the committed changes. */
    public Map<List<Object>, Long> net() {
        Map<List<Object>, Long> counts = new HashMap<>();
        committed.forEach(
                row -> counts.merge(row.values(), row.isRetraction() ? -1L : 1L, (a, b) -> a + b == 0 ? null : a + b));
        return counts;
    }

    /** Runs from the last checkpoint to the end. The argument runs whenever the stream has caught up. */
    public LocalJob resume(Runnable whenIdle) throws IOException {
        EnumeratorState state = FORMAT.deserialize(FORMAT.getVersion(), checkpoint);
        try (ScanPlanner planner = new ScanPlanner(
                        spec,
                        spec.snapshot(),
                        state.identity(),
                        JoinKeyFilter.ANY,
                        state.position(),
                        spec.lastVersion());
                ReadContext context = new ReadContext(spec, ReadCounters.unreported())) {
            PlanningResult result;
            do {
                result = planner.next(true, true);
                committed.addAll(read(context, result.files()));
                checkpoint = FORMAT.serialize(new EnumeratorState(
                        spec.snapshot(),
                        result.identity(),
                        result.position(),
                        List.of(),
                        List.of(),
                        List.of(),
                        0,
                        null,
                        null,
                        null,
                        null,
                        null));
                if (result.failure() != null) {
                    throw result.failure();
                } else if (result.status().remaining() == PlanningStatus.Remaining.NOTHING_YET) {
                    whenIdle.run();
                }
            } while (result.status().remaining() != PlanningStatus.Remaining.END);
        }
        return this;
    }

    private List<Emitted> read(ReadContext context, List<PlannedSlice> files) throws IOException {
        List<Emitted> rows = new ArrayList<>();
        SplitQueue queue = new SplitQueue(spec.splitSize(), spec.isChangelog(), 0);
        queue.addPlanned(files);
        for (DeltaSourceSplit split = queue.poll(1, Long.MAX_VALUE);
                split != null;
                split = queue.poll(1, Long.MAX_VALUE)) {
            RowBatch batch = new RowBatch(
                    split.firstVersion().binding(), spec.pushdowns().filter());
            List<PlannedSlice> changed =
                    spec.isChangelog() ? CopyCanceller.cancel(context, split.slices(), batch) : split.slices();
            try (MultiSliceReader slices = new MultiSliceReader(context, changed, 0)) {
                while (slices.read(batch)) {
                    for (int n = 0; n < batch.size(); n++) {
                        rows.add(new Emitted(
                                changed.get(slices.slice()).version().version(),
                                batch.isRetraction(n),
                                Values.ofRow(batch.row(n), type)));
                    }
                }
            }
        }
        return rows;
    }
}
