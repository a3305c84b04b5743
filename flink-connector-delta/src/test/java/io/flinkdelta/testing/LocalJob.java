package io.flinkdelta.testing;

import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.plan.FilePlanner;
import io.flinkdelta.plan.JoinKeys;
import io.flinkdelta.plan.Outlook;
import io.flinkdelta.plan.Planned;
import io.flinkdelta.plan.SplitQueue;
import io.flinkdelta.plan.Step;
import io.flinkdelta.read.Batch;
import io.flinkdelta.read.ReadContext;
import io.flinkdelta.read.ReadCounters;
import io.flinkdelta.read.SliceSequence;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Split;
import io.flinkdelta.state.EnumeratorState;
import io.flinkdelta.state.EnumeratorStateSerializer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.RowType;

/**
 * Runs a scan on the caller's thread, as a job would: it takes a checkpoint after each step of the planner, and goes back to
 * the last one when the storage fails.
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

    /** How often each row is in the table that those come to. */
    public Map<List<Object>, Long> net() {
        Map<List<Object>, Long> counts = new HashMap<>();
        committed.forEach(
                row -> counts.merge(row.values(), row.isRetraction() ? -1L : 1L, (a, b) -> a + b == 0 ? null : a + b));
        return counts;
    }

    /** Goes from the last checkpoint to the end. Takes what to do whenever the stream has caught up. */
    public LocalJob resume(Runnable whenIdle) throws IOException {
        EnumeratorState state = FORMAT.deserialize(FORMAT.getVersion(), checkpoint);
        try (FilePlanner planner = new FilePlanner(
                        spec, spec.snapshot(), state.identity(), JoinKeys.ANY, state.position(), spec.lastVersion());
                ReadContext context = new ReadContext(spec, ReadCounters.unreported())) {
            Step step;
            do {
                step = planner.next(true, true);
                committed.addAll(read(context, step.files()));
                checkpoint = FORMAT.serialize(new EnumeratorState(
                        spec.snapshot(),
                        step.identity(),
                        step.position(),
                        List.of(),
                        List.of(),
                        List.of(),
                        0,
                        null,
                        null,
                        null,
                        null));
                if (step.fault() != null) {
                    throw step.fault();
                } else if (step.outlook().ahead() == Outlook.Ahead.NOTHING_YET) {
                    whenIdle.run();
                }
            } while (step.outlook().ahead() != Outlook.Ahead.END);
        }
        return this;
    }

    private List<Emitted> read(ReadContext context, List<Planned> files) throws IOException {
        List<Emitted> rows = new ArrayList<>();
        SplitQueue queue = new SplitQueue(spec.splitSize(), 0);
        queue.addPlanned(files);
        for (Split split = queue.poll(1); split != null; split = queue.poll(1)) {
            Batch batch = new Batch(split.snapshot().binding(), spec.request().filter());
            try (SliceSequence slices = new SliceSequence(context, split.snapshot(), split.slices(), 0)) {
                while (slices.read(batch)) {
                    for (int n = 0; n < batch.size(); n++) {
                        rows.add(new Emitted(
                                split.snapshot().version(), batch.isRetraction(n), Values.ofRow(batch.row(n), type)));
                    }
                }
            }
        }
        return rows;
    }
}
