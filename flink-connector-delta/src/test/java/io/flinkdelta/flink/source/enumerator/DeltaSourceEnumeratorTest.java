package io.flinkdelta.flink.source.enumerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.source.runtime.Execution;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.flink.source.state.EnumeratorState;
import io.flinkdelta.flink.source.state.EnumeratorStateSerializer;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeltaSourceEnumeratorTest {
    private static final int FILES = 20_000;
    private static final EnumeratorStateSerializer SERIALIZER = new EnumeratorStateSerializer();

    @TempDir
    Path folder;

    private TestTable table;
    private ScanSpec spec;
    private FakeEnumeratorContext context;
    private DeltaSourceEnumerator enumerator;

    private static String path(int file) {
        return "day=2024-01-01/part-" + file + "-0f8fad5b-d9cb-469f-a165-70867728950e.c000.snappy.parquet";
    }

    @BeforeEach
    void createTable() throws IOException {
        table = TestTable.create(folder, "day:date");
        for (int first = 0; first < FILES; first += 5000) {
            table.commit(IntStream.range(first, first + 5000)
                    .mapToObj(file -> TestTable.add(path(file), 100, "'partitionValues':{'day':'2024-01-01'}"))
                    .toArray(String[]::new));
        }
        spec = Scans.spec(table.open(), 4, 128 << 20);
        start(spec, EnumeratorState.initial(spec));
    }

    @AfterEach
    void close() throws IOException {
        enumerator.close();
    }

    private void start(ScanSpec job, EnumeratorState state) throws IOException {
        if (enumerator != null) {
            enumerator.close();
        }
        context = new FakeEnumeratorContext();
        enumerator = new DeltaSourceEnumerator(
                context,
                job,
                new SourceRuntimeConfig(Execution.BATCH, null, null, null),
                null,
                new EnumeratorMetrics(),
                SERIALIZER.deserialize(SERIALIZER.getVersion(), SERIALIZER.serialize(state)));
        enumerator.start();
    }

    private void runUntilIdle() {
        while (context.step()) {
            // Each step may add another.
        }
    }

    private void requestAll() {
        while (context.toldNoMore.isEmpty()) {
            enumerator.handleSplitRequest(0, null);
            runUntilIdle();
        }
    }

    private static void assertEachFileOnce(List<DeltaSourceSplit> splits) {
        assertThat(splits.stream()
                        .flatMap(split -> split.slices().stream())
                        .map(planned -> planned.slice().file().path())
                        .sorted())
                .isEqualTo(IntStream.range(0, FILES)
                        .mapToObj(DeltaSourceEnumeratorTest::path)
                        .sorted()
                        .toList());
        assertThat(splits).extracting(DeltaSourceSplit::id).doesNotHaveDuplicates();
    }

    @Test
    void theFirstSplitIsOutBeforeOlderCommitsAreNeeded() throws IOException {
        ScanSpec recorded = new ScanSpec(
                RecordingFileSystem.watch(folder),
                spec.snapshot(),
                ZoneOffset.UTC,
                spec.splitSize(),
                false,
                Scans.EVERY_ROW,
                null,
                null,
                null);
        RecordingFileSystem.fail("open 3.json");
        start(recorded, EnumeratorState.initial(spec));

        enumerator.handleSplitRequest(0, null);
        runUntilIdle();

        assertThat(context.assigned).hasSize(1);
        assertThat(context.assigned.get(0).slices().get(0).slice().file().partitionValues())
                .containsExactly(new Constant.OfInt(19_723));
    }

    @Test
    void stateIsACursorAndABoundedQueue() throws IOException {
        while (context.toldNoMore.isEmpty()) {
            runUntilIdle();
            assertThat(SERIALIZER.serialize(enumerator.snapshotState(1))).hasSizeLessThan(400_000);
            enumerator.handleSplitRequest(0, null);
        }

        assertEachFileOnce(context.assigned);
    }

    /** Takes Flink checkpoints at random moments, also between a call's end and its handler. */
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void failuresAndRestoresNeitherLoseNorRepeatAFile(long seed) throws IOException {
        Random random = new Random(seed);
        List<DeltaSourceSplit> done = new ArrayList<>();
        int restores = 0;
        while (context.toldNoMore.isEmpty()) {
            int event = random.nextInt(100);
            if (event < 50) {
                enumerator.handleSplitRequest(random.nextInt(2), null);
            } else if (event < 92) {
                context.step();
            } else if (event < 98 && !context.assigned.isEmpty()) {
                enumerator.addSplitsBack(List.of(context.assigned.remove(random.nextInt(context.assigned.size()))), 1);
            } else if (event >= 98) {
                done.addAll(context.assigned);
                start(spec, enumerator.snapshotState(++restores));
            }
        }
        done.addAll(context.assigned);

        assertThat(restores).isPositive();
        assertEachFileOnce(done);
    }

    @Test
    void aSplitThatComesBackAfterTheEndIsHandedOutAgain() {
        requestAll();
        DeltaSourceSplit lost = context.assigned.remove(3);

        enumerator.addSplitsBack(List.of(lost), 1);
        enumerator.handleSplitRequest(1, null);
        enumerator.handleSplitRequest(1, null);

        assertEachFileOnce(context.assigned);
        assertThat(context.toldNoMore).containsExactly(0, 1);
    }

    @Test
    void restoredStateWinsOverANewerVersion() throws IOException {
        runUntilIdle();
        table.commit(TestTable.remove(path(0)), TestTable.add("new"));

        start(Scans.spec(table.open(), 5, 128 << 20), enumerator.snapshotState(1));
        requestAll();

        assertEachFileOnce(context.assigned);
        assertThat(context.assigned).allMatch(split -> split.firstVersion().version() == 4);
    }

    @Test
    void stateOfAnotherTableOrOtherColumnsIsRefused() throws IOException {
        EnumeratorState state = enumerator.snapshotState(1);
        table.commit(TestTable.metadata("second-table", "day:date"));
        ScanSpec otherTable = Scans.spec(table.open(), 5, 1);
        ScanSpec otherColumns = Scans.spec(table.open(), 4, 1, MetadataColumn.FILE_NAME);

        assertThatThrownBy(() -> start(otherTable, state))
                .rootCause()
                .hasMessageContainingAll("first-table", "second-table");
        assertThatThrownBy(() -> start(otherColumns, state)).rootCause().hasMessageContaining("METADATA file.name");
    }
}
