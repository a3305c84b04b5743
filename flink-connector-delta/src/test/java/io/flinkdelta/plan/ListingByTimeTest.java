package io.flinkdelta.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Change;
import io.flinkdelta.split.DataFile;
import io.flinkdelta.split.Slice;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListingByTimeTest {
    private static final BoundVersion VERSION =
            new BoundVersion("t", 3, null, new Binding(Struct.of(), List.of(), List.of()));

    /** A file for each time, named by its place. A negative time stands for one that is skipped. */
    private static ListingByTime listing(List<Integer> times, Progress.ByTime resumeAt) throws IOException {
        ListingByTime.Opener opener = () -> new Listing() {
            private int place;

            @Override
            public Entry next() {
                if (place == times.size()) {
                    return null;
                }
                long time = times.get(place);
                DataFile file =
                        new DataFile("f" + place++, 1, 0, List.of(), null, null, null, null, Change.NONE, null, time);
                return time < 0
                        ? Entry.skipped(Fate.SKIPPED_BY_PARTITION)
                        : new Entry(Fate.READ, new Planned(VERSION, Slice.whole(file)), 0);
            }

            @Override
            public Progress progress() {
                throw new UnsupportedOperationException();
            }

            @Override
            public void close() {}
        };
        return new ListingByTime(new ListingByTime.Source(Tables.open("/table"), 3, null, opener), resumeAt, 7);
    }

    private static List<DataFile> take(Listing listing, int most) throws IOException {
        List<DataFile> files = new ArrayList<>();
        while (files.size() < most) {
            Listing.Entry entry = listing.next();
            if (entry == null) {
                break;
            } else if (entry.planned() != null) {
                files.add(entry.planned().slice().file());
            }
        }
        return files;
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void manyPassesAndResumptionsGiveEachFileOnceInOrder(long seed) throws IOException {
        Random random = new Random(seed);
        List<Integer> times = random.ints(300, -3, 20).boxed().toList();
        List<DataFile> files = new ArrayList<>();

        Listing listing = listing(times, null);
        while (files.addAll(take(listing, 1 + random.nextInt(20)))) {
            listing = listing(times, (Progress.ByTime) listing.progress());
        }

        assertThat(files).extracting(DataFile::earliest).isSorted();
        assertThat(files).extracting(DataFile::path).doesNotHaveDuplicates().hasSize((int)
                times.stream().filter(time -> time >= 0).count());
    }

    @Test
    void anOrderThatHasChangedIsAnError() throws IOException {
        Listing listing = listing(List.of(1, 2, 3), null);
        take(listing, 2);

        assertThatThrownBy(() -> take(listing(List.of(1, 3, 1), (Progress.ByTime) listing.progress()), 1))
                .hasMessageContainingAll("version 3", "that order has changed");
    }
}
