package io.flinkdelta.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Change;
import io.flinkdelta.split.DataFile;
import io.flinkdelta.split.EventTime;
import io.flinkdelta.split.Slice;
import io.flinkdelta.split.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SplitQueueTest {
    private static final long MB = 1 << 20;
    private static final BoundVersion SNAPSHOT =
            new BoundVersion("t", 0, null, new Binding(Struct.of(), List.of(), List.of()));

    private static SplitQueue queueOf(long targetSize, LongStream sizes) {
        SplitQueue queue = new SplitQueue(targetSize, 0);
        queue.addPlanned(sizes.mapToObj(size -> Slice.whole(new DataFile(
                        "f", size, 0, List.of(), null, null, null, null, Change.NONE, null, EventTime.UNKNOWN)))
                .map(slice -> new Planned(SNAPSHOT, slice))
                .toList());
        return queue;
    }

    private static List<Split> drain(SplitQueue queue, int readers) {
        return Stream.generate(() -> queue.poll(readers))
                .takeWhile(Objects::nonNull)
                .toList();
    }

    @Test
    void aLargeFileIsCutIntoEqualPiecesThatMeet() {
        List<Split> splits = drain(queueOf(128 * MB, LongStream.of(400 * MB + 1)), 1);

        List<Slice> slices =
                splits.stream().flatMap(split -> split.slices().stream()).toList();
        assertThat(splits).hasSize(3);
        assertThat(slices).extracting(slice -> slice.length() / MB).containsExactly(133L, 133L, 133L);
        assertThat(slices)
                .extracting(Slice::start)
                .containsExactly(0L, slices.get(0).end(), slices.get(1).end());
        assertThat(slices.get(2).end()).isEqualTo(400 * MB + 1);
    }

    @Test
    void smallFilesAreBundled() {
        List<Split> splits =
                drain(queueOf(128 * MB, LongStream.generate(() -> 7 * MB).limit(40)), 1);

        assertThat(splits).extracting(split -> split.slices().size()).containsExactly(16, 16, 8);
    }

    @Test
    void aSmallTableStillFeedsEveryReader() {
        List<Split> splits =
                drain(queueOf(128 * MB, LongStream.generate(() -> 7 * MB).limit(8)), 4);

        assertThat(splits).extracting(split -> split.slices().size()).containsExactly(2, 1, 1, 1, 1, 1, 1);
    }

    @Test
    void returnedSplitsComeFirstAndInTheirOrder() {
        SplitQueue queue = queueOf(1, LongStream.of(1, 1, 1));
        Split first = queue.poll(1);
        Split second = queue.poll(1);

        queue.addReturned(List.of(second));
        queue.addReturned(List.of(first));

        assertThat(drain(queue, 1)).extracting(Split::id).containsExactly(0L, 1L, 2L);
    }

    @Test
    void theLoadIsAlwaysThatOfWhatWaits() {
        Random random = new Random(1);
        SplitQueue queue = new SplitQueue(4 * MB, 0);
        List<Split> given = new ArrayList<>();
        for (int step = 0; step < 2000; step++) {
            DataFile file = new DataFile(
                    "f",
                    random.nextLong(12 * MB),
                    0,
                    List.of(),
                    null,
                    null,
                    null,
                    null,
                    Change.NONE,
                    null,
                    random.nextInt(20));
            switch (random.nextInt(6)) {
                case 0 ->
                    queue.addPlanned(List.of(new Planned(
                            new BoundVersion("t", step / 50, null, SNAPSHOT.binding()), Slice.whole(file))));
                case 1 ->
                    queue.addReturned(given.isEmpty() ? List.of() : List.of(given.get(random.nextInt(given.size()))));
                default -> Stream.ofNullable(queue.poll(2)).forEach(given::add);
            }
            assertThat(queue.load())
                    .isEqualTo(Stream.concat(
                                    queue.planned().stream().map(Load::of),
                                    queue.returned().stream().map(Load::of))
                            .reduce(Load.NONE, Load::plus));
        }
        assertThat(given).hasSizeGreaterThan(500);
    }
}
