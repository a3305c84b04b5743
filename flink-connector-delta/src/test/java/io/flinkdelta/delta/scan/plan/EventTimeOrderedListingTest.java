package io.flinkdelta.delta.scan.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventTimeOrderedListingTest {
    private static final VersionBinding VERSION =
            new VersionBinding("t", 3, null, new ColumnBinding(Struct.of(), List.of(), List.of()));

    /** Lists a file for each time, named by its index. A negative time stands for a skipped file. */
    private static EventTimeOrderedListing listing(List<Integer> times, ListingProgress.ByEventTime resumeAt)
            throws IOException {
        EventTimeOrderedListing.Opener opener = () -> new FileListing() {
            private int place;

            @Override
            public Entry next() {
                if (place == times.size()) {
                    return null;
                }
                long time = times.get(place);
                ScanFile file = new ScanFile(
                        "f" + place++, 1, 0, List.of(), null, null, null, null, FileChange.NONE, null, time);
                return time < 0
                        ? Entry.skipped(FilePruningResult.SKIPPED_BY_PARTITION)
                        : new Entry(FilePruningResult.READ, new PlannedSlice(VERSION, FileSlice.whole(file)), 0);
            }

            @Override
            public ListingProgress progress() {
                throw new UnsupportedOperationException();
            }

            @Override
            public void close() {}
        };
        return new EventTimeOrderedListing(
                new EventTimeOrderedListing.Source(Tables.open("/table"), 3, null, opener), resumeAt, 7);
    }

    private static List<ScanFile> take(FileListing listing, int most) throws IOException {
        List<ScanFile> files = new ArrayList<>();
        while (files.size() < most) {
            FileListing.Entry entry = listing.next();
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
    void manyRunsAndResumptionsGiveEachFileOnceInOrder(long seed) throws IOException {
        Random random = new Random(seed);
        List<Integer> times = random.ints(300, -3, 20).boxed().toList();
        List<ScanFile> files = new ArrayList<>();

        FileListing listing = listing(times, null);
        while (files.addAll(take(listing, 1 + random.nextInt(20)))) {
            listing.close();
            listing = listing(times, (ListingProgress.ByEventTime) listing.progress());
        }

        assertThat(files).extracting(ScanFile::minEventTime).isSorted();
        assertThat(files).extracting(ScanFile::path).doesNotHaveDuplicates().hasSize((int)
                times.stream().filter(time -> time >= 0).count());
    }

    @Test
    void anOrderThatHasChangedIsAnError() throws IOException {
        FileListing listing = listing(List.of(1, 2, 3), null);
        take(listing, 2);

        assertThatThrownBy(() -> take(listing(List.of(1, 3, 1), (ListingProgress.ByEventTime) listing.progress()), 1))
                .hasMessageContainingAll("version 3", "that order has changed");
    }
}
