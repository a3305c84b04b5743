package io.flinkdelta.flink.source.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.flink.source.changelog.ChangelogLayout;
import io.flinkdelta.flink.source.event.EarlySplitRequestEvent;
import io.flinkdelta.flink.source.event.GlobalProgressEvent;
import io.flinkdelta.flink.source.event.ReaderWatermarkEvent;
import io.flinkdelta.flink.source.event.RestoredSplitsEvent;
import io.flinkdelta.flink.source.event.SplitAckEvent;
import io.flinkdelta.flink.source.runtime.Execution;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.flink.source.state.EnumeratorState;
import io.flinkdelta.flink.source.state.EnumeratorStateSerializer;
import io.flinkdelta.testing.EventTable;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests an enumerator that follows commits. The test acts as the readers, and the data files do not exist. */
class StreamEnumeratorTest {
    private static final EnumeratorStateSerializer SERIALIZER = new EnumeratorStateSerializer();
    private static final long FIRST_TIME = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();

    @TempDir
    Path folder;

    private TestTable table;
    private ScanSpec spec;
    private FakeEnumeratorContext context;
    private DeltaSourceEnumerator enumerator;
    private int files;

    @BeforeEach
    void createTable() throws IOException {
        table = new EventTable(folder).table();
    }

    @AfterEach
    void close() throws IOException {
        enumerator.close();
    }

    /** Commits a file for each time, in seconds. */
    private void commit(IntStream times) throws IOException {
        table.commit(times.mapToObj(time -> TestTable.add(
                        "file-" + files++,
                        100,
                        "'stats':'{\\'minValues\\':{\\'ts\\':\\'%s\\'}}'"
                                .formatted(Instant.ofEpochMilli(FIRST_TIME + 1000L * time))))
                .toArray(String[]::new));
    }

    private void start(ScanStart start, ScanEnd end, OnChange onChange, boolean hasEventTime) throws IOException {
        spec = Scans.stream(table.open(), start, end, onChange, hasEventTime);
        restore(EnumeratorState.initial(spec));
    }

    private void restore(EnumeratorState state) throws IOException {
        if (enumerator != null) {
            enumerator.close();
        }
        context = new FakeEnumeratorContext();
        SourceRuntimeConfig config = new SourceRuntimeConfig(
                Execution.STREAMING,
                null,
                spec.eventTime() == null ? null : WatermarkStrategy.noWatermarks(),
                spec.isChangelog() ? new ChangelogLayout(List.of(), List.of(), false, null, null) : null);
        enumerator = new DeltaSourceEnumerator(
                context,
                spec,
                config,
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

    /** Returns null if the reader has to wait. */
    private DeltaSourceSplit request(int reader) {
        int before = context.assigned.size();
        enumerator.handleSourceEvent(reader, new SplitAckEvent());
        enumerator.handleSplitRequest(reader, null);
        runUntilIdle();
        return context.assigned.size() > before ? context.assigned.get(before) : null;
    }

    private void assertEachFileOnce(List<DeltaSourceSplit> splits) {
        assertThat(splits.stream()
                        .flatMap(split -> split.slices().stream())
                        .map(planned -> planned.slice().file().path())
                        .sorted())
                .isEqualTo(IntStream.range(0, files)
                        .mapToObj(file -> "file-" + file)
                        .sorted()
                        .toList());
    }

    @Test
    void planningWaitsForTheReadersHoweverLongTheBacklog() throws IOException {
        for (int version = 1; version <= 5000; version++) {
            commit(IntStream.of(version));
        }
        start(new ScanStart.AtCommit(1, null), ScanEnd.NEVER, OnChange.FAIL, false);
        for (int poll = 0; poll < 10; poll++) {
            context.tick();
            runUntilIdle();
        }

        EnumeratorState state = enumerator.snapshotState(1);
        assertThat(state.position().version()).isBetween(1000L, 2100L);
        assertThat(SERIALIZER.serialize(state)).hasSizeLessThan(250_000);
        while (request(0) != null) {
            // The reader catches up.
        }
        assertEachFileOnce(context.assigned);
        assertThat(context.assigned)
                .extracting(split -> split.firstVersion().version())
                .isSorted();
    }

    /** Times rise with the versions here, which gives the enumerator the most to remember. */
    @Test
    void theWatermarkRisesThroughALongBacklog() throws IOException {
        for (int version = 1; version <= 5000; version++) {
            commit(IntStream.of(version));
        }
        start(new ScanStart.AtCommit(1, null), ScanEnd.NEVER, OnChange.FAIL, true);
        enumerator.handleSourceEvent(0, new ReaderWatermarkEvent(Long.MAX_VALUE));
        runUntilIdle();
        request(1);

        int turn = 0;
        for (DeltaSourceSplit split = request(0); split != null; split = request(++turn % 2)) {
            DeltaSourceSplit other = context.assigned.get(context.assigned.size() - 2);
            assertThat(context.progress.get(turn % 2).watermark())
                    .isBetween(other.minEventTime() - 2001, other.minEventTime() - 1);
        }
        assertEachFileOnce(context.assigned);
    }

    @Test
    void smallCommitsShareSplits() throws IOException {
        for (int version = 1; version <= 400; version++) {
            commit(IntStream.of(version));
        }
        start(new ScanStart.AtCommit(1, null), ScanEnd.atVersion(400), OnChange.FAIL, false);
        runUntilIdle();
        while (request(0) != null) {
            // The reader catches up.
        }

        assertEachFileOnce(context.assigned);
        assertThat(context.assigned).hasSizeLessThan(20);
    }

    /** A step of planning ends after a thousand files, but not between the added and the removed files of a commit. */
    @ParameterizedTest
    @CsvSource({"1500, 3000", "6000, 6000"})
    void aRewriteReachesOneReaderWholeOrInBalancedParts(int rewritten, int filesInSplit) throws IOException {
        commit(IntStream.range(0, rewritten));
        table.commit(Stream.concat(
                        IntStream.range(0, rewritten).mapToObj(file -> TestTable.add("new-" + file)),
                        IntStream.range(0, rewritten)
                                .mapToObj(file ->
                                        "{'remove':{'path':'file-%d','dataChange':true,'size':100}}".formatted(file)))
                .toArray(String[]::new));
        start(new ScanStart.AtCommit(2, null), ScanEnd.atVersion(2), OnChange.CHANGELOG, false);
        runUntilIdle();
        restore(enumerator.snapshotState(1));

        assertThat(request(0).slices())
                .hasSize(filesInSplit)
                .filteredOn(file -> file.slice().file().change() == FileChange.DELETE)
                .hasSize(filesInSplit / 2);
    }

    /** Commits files of a split each. Reader 0 gets the first, and reader 1 the second. */
    private void startWithLargeFiles(int count) throws IOException {
        for (int file = 0; file < count; file++) {
            table.commit(TestTable.add("file-" + files++, 128 << 20, "'partitionValues':{}"));
        }
        start(new ScanStart.AtCommit(1, null), ScanEnd.atVersion(count), OnChange.CHANGELOG, false);
        request(0);
        request(1);
        enumerator.handleSourceEvent(0, new SplitAckEvent());
    }

    @Test
    void anEarlyRequestFinishesAllButTheLastSplitAndNeverEndsTheReader() throws IOException {
        startWithLargeFiles(3);
        enumerator.handleSourceEvent(0, new EarlySplitRequestEvent());
        assertThat(context.assigned).hasSize(3);

        enumerator.handleSourceEvent(0, new SplitAckEvent());
        enumerator.handleSourceEvent(0, new EarlySplitRequestEvent());
        assertThat(context.assigned).hasSize(3);
        assertThat(context.toldNoMore).isEmpty();
        assertThat(context.progress.get(0).completeVersion())
                .as("only its first split is finished")
                .isEqualTo(1);
    }

    @Test
    void aRequestThatCrossesAnEarlySplitDoesNotFinishIt() throws IOException {
        startWithLargeFiles(10);
        enumerator.handleSourceEvent(0, new EarlySplitRequestEvent());
        assertThat(context.assigned.get(2).firstVersion().version()).isEqualTo(3);

        enumerator.handleSplitRequest(0, null);
        assertThat(context.assigned).hasSize(3);
        request(1);
        request(1);

        assertThat(context.progress.get(1).completeVersion()).isEqualTo(2);
    }

    /** Restores at random moments, in a snapshot and in commits that take several steps. */
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void restoresNeitherLoseNorRepeatAFileNorMakeOneLate(long seed) throws IOException {
        Random random = new Random(seed);
        for (int version = 1; version <= 12; version++) {
            commit(random.ints(version % 4 == 0 ? 2500 : 1 + random.nextInt(40), 300 * version, 300 * version + 900));
        }
        boolean hasEventTime = seed % 2 == 0;
        start(
                new ScanStart.WithSnapshot(5),
                ScanEnd.atVersion(12),
                seed > 4 ? OnChange.CHANGELOG : OnChange.FAIL,
                hasEventTime);
        List<DeltaSourceSplit> done = new ArrayList<>();
        long watermark = Long.MIN_VALUE;
        int restores = 0;
        while (context.toldNoMore.isEmpty()) {
            int event = random.nextInt(100);
            if (event < 50) {
                enumerator.handleSourceEvent(0, new ReaderWatermarkEvent(Long.MAX_VALUE));
                enumerator.handleSplitRequest(random.nextInt(2), null);
            } else if (event < 96) {
                context.step();
            } else {
                IntStream.range(0, 2).forEach(reader -> enumerator.handleSourceEvent(reader, new SplitAckEvent()));
                restore(enumerator.snapshotState(++restores));
            }
            for (GlobalProgressEvent progress : context.progress.values()) {
                watermark = Math.max(watermark, progress.watermark());
            }
            for (DeltaSourceSplit split : context.assigned) {
                assertThat(hasEventTime && split.minEventTime() <= watermark)
                        .as("%s is late", split)
                        .isFalse();
            }
            done.addAll(context.assigned);
            context.assigned.clear();
        }

        assertThat(restores).isPositive();
        assertThat(watermark > FIRST_TIME).isEqualTo(hasEventTime);
        assertEachFileOnce(done);
    }

    @Test
    void aChangelogWaitsForItsSlowestReader() throws IOException {
        for (int version = 1; version <= 100; version++) {
            commit(IntStream.of(0));
        }
        start(new ScanStart.AtCommit(1, null), ScanEnd.NEVER, OnChange.CHANGELOG, false);

        assertThat(request(0).firstVersion().version()).isEqualTo(1);
        while (request(1) != null) {
            assertThat(context.progress.get(1).completeVersion()).isZero();
        }
        assertThat(context.assigned.stream().flatMap(split -> split.slices().stream()))
                .hasSize(33);

        request(0);
        assertThat(context.progress.get(1).completeVersion()).isEqualTo(33);
    }

    @Test
    void aReaderThatHasNotAskedHoldsBackTheProgress() throws IOException {
        commit(IntStream.of(0));
        start(new ScanStart.AtCommit(1, null), ScanEnd.NEVER, OnChange.CHANGELOG, false);

        request(0);
        request(0);
        assertThat(context.progress.get(0)).isEqualTo(GlobalProgressEvent.START);

        request(1);
        assertThat(context.progress.get(0).completeVersion()).isEqualTo(1);
    }

    /**
     * Reader 0's split is still in its mailbox when an unaligned checkpoint is taken. Reader 1 has finished its own.
     */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSplitThatACheckpointOvertakesIsHandedOutAgain(boolean isNewEnumerator) throws IOException {
        commit(IntStream.of(0));
        commit(IntStream.of(0));
        start(new ScanStart.AtCommit(1, null), ScanEnd.NEVER, OnChange.FAIL, false);
        DeltaSourceSplit overtaken = request(0);
        DeltaSourceSplit finished = request(1);
        EnumeratorState state = enumerator.snapshotState(1);
        enumerator.notifyCheckpointComplete(1);

        if (isNewEnumerator) {
            restore(state);
        } else {
            enumerator.addSplitsBack(List.of(), 0);
            enumerator.addSplitsBack(List.of(), 1);
        }
        enumerator.handleSourceEvent(0, new RestoredSplitsEvent(List.of(-1L)));
        enumerator.handleSourceEvent(1, new RestoredSplitsEvent(List.of(finished.id())));

        assertThat(request(1)).isEqualTo(overtaken);
        assertThat(request(1)).isNull();
    }

    @Test
    void aReaderThatHadFinishedHasLostNothing() throws IOException {
        commit(IntStream.of(0));
        start(new ScanStart.AtCommit(1, null), ScanEnd.atVersion(1), OnChange.FAIL, false);
        request(0);
        request(0);
        enumerator.snapshotState(1);

        enumerator.addSplitsBack(List.of(), 0);
        enumerator.handleSourceEvent(0, new RestoredSplitsEvent(List.of()));

        assertThat(request(0)).isNull();
    }

    @Test
    void aBoundedReadKeepsTheEndThatItBeganWith() throws IOException {
        commit(IntStream.of(0));
        start(new ScanStart.AtCommit(1, null), ScanEnd.atNewest(1), OnChange.FAIL, false);
        EnumeratorState state = enumerator.snapshotState(1);
        table.commit(TestTable.add("later"));

        spec = Scans.stream(table.open(), new ScanStart.AtCommit(2, null), ScanEnd.atNewest(2), OnChange.FAIL, false);
        restore(state);
        request(0);
        request(0);

        assertEachFileOnce(context.assigned);
        assertThat(context.toldNoMore).containsExactly(0);
    }
}
