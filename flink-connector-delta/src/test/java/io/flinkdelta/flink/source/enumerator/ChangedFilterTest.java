package io.flinkdelta.flink.source.enumerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.common.expr.ComparisonOperator;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.bind.ColumnBinder;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.FilterFingerprint;
import io.flinkdelta.delta.scan.spec.IncrementalScanSpec;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanDeclaration;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.flink.source.changelog.ChangelogLayout;
import io.flinkdelta.flink.source.event.SplitAckEvent;
import io.flinkdelta.flink.source.runtime.Execution;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.flink.source.state.EnumeratorState;
import io.flinkdelta.flink.source.state.EnumeratorStateSerializer;
import io.flinkdelta.system.differential.RandomHistory;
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
 * Stops the changelog of a random history at a random split, and restores it with a filter that may differ. The test
 * follows the advice of a refusal, and the result must equal Kernel's snapshot under the last filter.
 * {@code -Phistories} runs more.
 */
class ChangedFilterTest {
    private static final int LAST = 8;
    private static final long[] BOUNDS = {-1000, 0, 1_000_000};
    private static final EnumeratorStateSerializer FORMAT = new EnumeratorStateSerializer();

    @TempDir
    Path folder;

    private Snapshot newest;

    /** For each row, its inserts minus its retractions. */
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
                Tables.open(folder),
                new ScanStart.WithSnapshot(snapshot),
                ScanEnd.atVersion(end),
                OnChange.CHANGELOG,
                false);
        ScanDeclaration plain = all.incremental().declaration();
        List<List<Integer>> inputs = List.of(List.of(filtered()));
        ColumnBinding binding = new ColumnBinder(all.table(), newest, plain.ddl(), Map.of(), VariantRules.VIEW)
                .bind(plain.projection(), List.of(), inputs);
        Predicate below = new Predicate.Compare(0, ComparisonOperator.LESS, new Constant.OfLong(bound));
        return new ScanSpec(
                all.table(),
                new VersionBinding(newest.metadata().id(), LAST, null, binding),
                all.writerZone(),
                all.splitSize(),
                true,
                new ScanPushdowns(
                        new ScanFilter(1, below, 1, below, null),
                        SkippingMode.FULL,
                        ScanPushdowns.NO_LIMIT,
                        List.of(),
                        new FilterFingerprint(bound, "below " + bound)),
                new IncrementalScanSpec(
                        all.incremental().start(),
                        all.incremental().end(),
                        OnChange.CHANGELOG,
                        Duration.ofSeconds(1),
                        new ScanDeclaration(
                                plain.schema(),
                                plain.hasColumnMapping(),
                                plain.ddl(),
                                Map.of(),
                                VariantRules.VIEW,
                                plain.projection(),
                                List.of(),
                                inputs,
                                List.of())),
                null,
                null);
    }

    /** Reads up to the given number of splits into the sink, and returns the state after them. */
    private EnumeratorState run(ScanSpec spec, EnumeratorState state, int splits) throws IOException {
        FakeEnumeratorContext context = new FakeEnumeratorContext();
        SourceRuntimeConfig config = new SourceRuntimeConfig(
                Execution.STREAMING, null, null, new ChangelogLayout(List.of(), List.of(), false, null, null));
        try (DeltaSourceEnumerator enumerator =
                new DeltaSourceEnumerator(context, spec, config, null, new EnumeratorMetrics(), state)) {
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

    private void read(ScanSpec spec, DeltaSourceSplit split) throws IOException {
        for (FileSlice slice : Scans.slices(split)) {
            long change = slice.file().change() == FileChange.DELETE ? -1 : 1;
            Scans.read(
                    spec.ofSnapshot(split.firstVersion()),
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
