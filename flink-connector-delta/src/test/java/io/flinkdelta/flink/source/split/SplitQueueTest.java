package io.flinkdelta.flink.source.split;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.testing.Scans;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitQueueTest {
    private static final long MB = 1 << 20;
    private static final VersionBinding SNAPSHOT =
            new VersionBinding("t", 0, null, new ColumnBinding(Struct.of(), List.of(), List.of()));

    private static SplitQueue queueOf(long targetSize, LongStream sizes) {
        SplitQueue queue = new SplitQueue(targetSize, false, 0);
        queue.addPlanned(sizes.mapToObj(size -> FileSlice.whole(new ScanFile(
                        "f", size, 0, List.of(), null, null, null, null, FileChange.NONE, null, EventTimeSpec.UNKNOWN)))
                .map(slice -> new PlannedSlice(SNAPSHOT, slice))
                .toList());
        return queue;
    }

    private static List<DeltaSourceSplit> drain(SplitQueue queue, int readers) {
        return Stream.generate(() -> queue.poll(readers, Long.MAX_VALUE))
                .takeWhile(Objects::nonNull)
                .toList();
    }

    @Test
    void aLargeFileIsCutIntoEqualPiecesThatMeet() {
        List<DeltaSourceSplit> splits = drain(queueOf(128 * MB, LongStream.of(400 * MB + 1)), 1);

        List<FileSlice> slices =
                splits.stream().flatMap(split -> Scans.slices(split).stream()).toList();
        assertThat(splits).hasSize(3);
        assertThat(slices).extracting(slice -> slice.length() / MB).containsExactly(133L, 133L, 133L);
        assertThat(slices)
                .extracting(FileSlice::start)
                .containsExactly(0L, slices.get(0).end(), slices.get(1).end());
        assertThat(slices.get(2).end()).isEqualTo(400 * MB + 1);
    }

    @Test
    void smallFilesAreBundled() {
        List<DeltaSourceSplit> splits =
                drain(queueOf(128 * MB, LongStream.generate(() -> 7 * MB).limit(40)), 1);

        assertThat(splits).extracting(split -> split.slices().size()).containsExactly(16, 16, 8);
    }

    @Test
    void aSmallTableStillFeedsEveryReader() {
        List<DeltaSourceSplit> splits =
                drain(queueOf(128 * MB, LongStream.generate(() -> 7 * MB).limit(8)), 4);

        assertThat(splits).extracting(split -> split.slices().size()).containsExactly(2, 1, 1, 1, 1, 1, 1);
    }

    @ParameterizedTest
    @CsvSource({"false, 12", "true, 4"})
    void inAChangelogOnlySmallCommitsShareASplit(boolean isChangelog, int filesInSplit) {
        SplitQueue queue = new SplitQueue(128 * MB, isChangelog, 0);
        ScanFile file = new ScanFile("f", 100_000, 0, List.of(), null, null, null, null, FileChange.INSERT, null, 0);
        queue.addPlanned(IntStream.range(0, 12)
                .mapToObj(n ->
                        new PlannedSlice(new VersionBinding("t", n / 2, 0L, SNAPSHOT.binding()), FileSlice.whole(file)))
                .toList());

        assertThat(drain(queue, 1))
                .allSatisfy(split -> assertThat(split.slices()).hasSize(filesInSplit));
    }

    @Test
    void returnedSplitsComeFirstAndInTheirOrder() {
        SplitQueue queue = queueOf(1, LongStream.of(1, 1, 1));
        DeltaSourceSplit first = queue.poll(1, Long.MAX_VALUE);
        DeltaSourceSplit second = queue.poll(1, Long.MAX_VALUE);

        queue.addReturned(List.of(second));
        queue.addReturned(List.of(first));

        assertThat(drain(queue, 1)).extracting(DeltaSourceSplit::id).containsExactly(0L, 1L, 2L);
    }

    @Test
    void theLoadIsAlwaysThatOfWhatWaits() {
        Random random = new Random(1);
        SplitQueue queue = new SplitQueue(4 * MB, false, 0);
        List<DeltaSourceSplit> given = new ArrayList<>();
        for (int step = 0; step < 2000; step++) {
            ScanFile file = new ScanFile(
                    "f",
                    random.nextLong(12 * MB),
                    0,
                    List.of(),
                    null,
                    null,
                    null,
                    null,
                    FileChange.NONE,
                    null,
                    random.nextInt(20));
            switch (random.nextInt(6)) {
                case 0 ->
                    queue.addPlanned(List.of(new PlannedSlice(
                            new VersionBinding("t", step / 50, null, SNAPSHOT.binding()), FileSlice.whole(file))));
                case 1 ->
                    queue.addReturned(given.isEmpty() ? List.of() : List.of(given.get(random.nextInt(given.size()))));
                default -> Stream.ofNullable(queue.poll(2, Long.MAX_VALUE)).forEach(given::add);
            }
            assertThat(queue.backlog())
                    .isEqualTo(Stream.concat(
                                    queue.planned().stream().map(BacklogStats::of),
                                    queue.returned().stream().map(BacklogStats::of))
                            .reduce(BacklogStats.NONE, BacklogStats::plus));
        }
        assertThat(given).hasSizeGreaterThan(500);
    }
}
