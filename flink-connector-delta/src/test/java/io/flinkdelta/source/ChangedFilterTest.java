package io.flinkdelta.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.changelog.Layout;
import io.flinkdelta.differential.RandomHistory;
import io.flinkdelta.filter.Filter;
import io.flinkdelta.filter.Operator;
import io.flinkdelta.filter.Predicate;
import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.plan.Binder;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Change;
import io.flinkdelta.split.Course;
import io.flinkdelta.split.Declaration;
import io.flinkdelta.split.End;
import io.flinkdelta.split.FilterIdentity;
import io.flinkdelta.split.OnChange;
import io.flinkdelta.split.Request;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Skipping;
import io.flinkdelta.split.Slice;
import io.flinkdelta.split.Split;
import io.flinkdelta.split.Start;
import io.flinkdelta.state.EnumeratorState;
import io.flinkdelta.state.EnumeratorStateSerializer;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Stops the changelog of a random history at a random split, and restores it with a filter that may differ. The test follows the
 * advice of a refusal, and the result must equal Kernel's snapshot under the last filter. {@code -Phistories} runs more.
 */
class ChangedFilterTest {
    private static final int LAST = 8;
    private static final long[] BOUNDS = {-1000, 0, 1_000_000};
    private static final EnumeratorStateSerializer FORMAT = new EnumeratorStateSerializer();

    @TempDir
    Path folder;

    private Snapshot newest;

    /** How often each row has been inserted, less how often it has been retracted. */
    private final Map<List<Object>, Long> sink = new HashMap<>();

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("histories", 8));
    }

    /** The first column that is not a partition column is a BIGINT. */
    private int filtered() {
        return newest.partitionColumns().size();
    }

    private ScanSpec changelog(long snapshot, long end, long bound) throws IOException {
        ScanSpec all = Scans.stream(
                Tables.open(folder), new Start.WithSnapshot(snapshot), End.atVersion(end), OnChange.CHANGELOG, false);
        Declaration plain = all.course().declaration();
        List<List<Integer>> inputs = List.of(List.of(filtered()));
        Binding binding =
                new Binder(all.table(), newest, plain.ddl(), Map.of()).bind(plain.projection(), List.of(), inputs);
        Predicate below = new Predicate.Compare(0, Operator.LESS, new Constant.OfLong(bound));
        return new ScanSpec(
                all.table(),
                new BoundVersion(newest.metadata().id(), LAST, null, binding),
                all.writerZone(),
                all.splitSize(),
                true,
                new Request(
                        new Filter(1, below, 1, below, null),
                        Skipping.FULL,
                        Request.NO_LIMIT,
                        false,
                        new FilterIdentity(bound, "below " + bound)),
                new Course(
                        all.course().start(),
                        all.course().end(),
                        OnChange.CHANGELOG,
                        Duration.ofSeconds(1),
                        new Declaration(
                                plain.schema(),
                                plain.mapsColumns(),
                                plain.ddl(),
                                Map.of(),
                                plain.projection(),
                                List.of(),
                                inputs)),
                null,
                null);
    }

    /** Reads at most so many splits into the sink, and returns the state after them. */
    private EnumeratorState run(ScanSpec spec, EnumeratorState state, int splits) throws IOException {
        FakeEnumeratorContext context = new FakeEnumeratorContext();
        Delivery delivery =
                new Delivery(Delivery.Execution.STREAMING, null, null, new Layout(List.of(), List.of(), false, null));
        try (Enumerator enumerator = new Enumerator(context, spec, delivery, null, new EnumeratorMetrics(), state)) {
            enumerator.start();
            for (int done = 0; done < splits; done++) {
                enumerator.handleSplitRequest(0, null);
                while (context.step()) {
                    // Each step may add another.
                }
                if (context.assigned.size() == done) {
                    break;
                }
                enumerator.handleSourceEvent(0, new SplitAckEvent());
                read(spec, context.assigned.get(done));
            }
            return FORMAT.deserialize(FORMAT.getVersion(), FORMAT.serialize(enumerator.snapshotState(1)));
        }
    }

    private void read(ScanSpec spec, Split split) throws IOException {
        for (Slice slice : split.slices()) {
            long change = slice.file().change() == Change.DELETE ? -1 : 1;
            Scans.read(
                    spec.ofSnapshot(split.snapshot()),
                    slice,
                    0,
                    row -> sink.merge(
                            Values.ofRow(row, Scans.rowType(newest.schema())),
                            change,
                            (a, b) -> a + b == 0 ? null : a + b));
        }
    }

    private Map<List<Object>, Long> table(long bound) throws IOException {
        Map<List<Object>, Long> rows = KernelOracle.counts(folder, LAST);
        rows.keySet().removeIf(row -> !(row.get(filtered()) instanceof Long value && value < bound));
        return rows;
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aRestoreEndsWithTheRowsOfItsFilter(long seed) throws IOException {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        RandomHistory history = new RandomHistory(folder, random);
        while (history.version() < LAST) {
            history.advance();
        }
        newest = new DeltaLog(Tables.open(folder)).snapshot(LAST);
        long start = random.nextInt(LAST);
        long before = BOUNDS[random.nextInt(BOUNDS.length)];
        long after = BOUNDS[random.nextInt(BOUNDS.length)];
        ScanSpec first = changelog(start, random.nextLong(start, LAST), before);
        EnumeratorState stored = run(first, EnumeratorState.initial(first), 1 + random.nextInt(6));

        Throwable refusal = catchThrowable(() -> run(changelog(start, LAST, after), stored, Integer.MAX_VALUE));

        assertThat(refusal == null).as("%s", refusal).isEqualTo(before == after);
        if (refusal != null) {
            long version =
                    Long.parseLong(refusal.getCause().getMessage().replaceFirst(".*'scan.version' = '(\\d+)'.*", "$1"));
            run(changelog(start, version, before), stored, Integer.MAX_VALUE);
            // The finished job has delivered exactly the snapshot of that version.
            Map<List<Object>, Long> delivered = Map.copyOf(sink);
            sink.clear();
            run(
                    changelog(version, version, before),
                    EnumeratorState.initial(changelog(version, version, before)),
                    Integer.MAX_VALUE);
            assertThat(delivered).isEqualTo(sink);

            sink.clear();
            ScanSpec next = changelog(version, LAST, after);
            run(next, EnumeratorState.initial(next), Integer.MAX_VALUE);
        }
        assertThat(sink).isEqualTo(table(after));
    }
}
