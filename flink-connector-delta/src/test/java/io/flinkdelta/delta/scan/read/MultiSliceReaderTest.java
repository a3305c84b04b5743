package io.flinkdelta.delta.scan.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.testing.Await;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class MultiSliceReaderTest {
    @TempDir
    Path folder;

    private ScanSpec spec;
    private RowBatch batch;

    /** Twenty files of ten ids, on a storage that is not local. */
    @BeforeEach
    void createTable() throws IOException {
        TestTable table = TestTable.create(folder);
        String[] adds = new String[20];
        for (int n = 0; n < adds.length; n++) {
            adds[n] = table.addIds("f" + n, 10L * n, 10L * n + 10);
        }
        table.commit(adds);
        spec = Scans.spec(RecordingFileSystem.watch(folder), 1, Long.MAX_VALUE);
        batch = new RowBatch(spec.snapshot().binding(), spec.pushdowns().filter());
    }

    @Test
    void theNextFilesAreFetchedMeanwhileInOneReadEach() throws Exception {
        List<Long> ids = new ArrayList<>();
        try (ReadContext context = new ReadContext(spec, ReadCounters.unreported());
                MultiSliceReader files =
                        new MultiSliceReader(context, Scans.planned(spec.snapshot(), Scans.files(spec)), 3)) {
            assertThat(files.read(batch)).isTrue();
            Await.until(() -> RecordingFileSystem.ranges().size() >= 16);
            do {
                IntStream.range(0, batch.size())
                        .forEach(n -> ids.add(batch.row(n).getLong(0)));
            } while (files.read(batch));
        }

        assertThat(ids).isEqualTo(Scans.range(3, 200));
        assertThat(RecordingFileSystem.ranges()).hasSize(20);
    }

    @Test
    void fetchingGoesOnIntoTheFollowingReader() throws Exception {
        List<PlannedSlice> slices = Scans.planned(spec.snapshot(), Scans.files(spec));

        try (ReadContext context = new ReadContext(spec, ReadCounters.unreported());
                MultiSliceReader first = new MultiSliceReader(context, slices.subList(0, 2), 0);
                MultiSliceReader second = new MultiSliceReader(context, slices.subList(2, 5), 0)) {
            first.followWith(second);
            assertThat(first.read(batch)).isTrue();

            Await.until(() -> RecordingFileSystem.ranges().size() == 5);
            assertThat(first.hasSpareCapacity()).isTrue();
            assertThat(second.read(batch)).isTrue();
            assertThat(batch.row(0).getLong(0)).isEqualTo(20);
        }
    }

    @Test
    void aMissingFileFailsOnlyInItsTurn() throws Exception {
        Files.delete(folder.resolve("f2"));
        try (ReadContext context = new ReadContext(spec, ReadCounters.unreported());
                MultiSliceReader files =
                        new MultiSliceReader(context, Scans.planned(spec.snapshot(), Scans.files(spec)), 0)) {
            assertThat(files.read(batch)).isTrue();
            Await.until(() -> RecordingFileSystem.ranges().size() >= 15);
            assertThat(files.read(batch)).isTrue();
            assertThat(batch.row(0).getLong(0)).isEqualTo(10);

            assertThatThrownBy(() -> files.read(batch))
                    .isInstanceOf(DeltaReadException.class)
                    .hasMessageContainingAll("f2", "is missing");
        }
    }
}
