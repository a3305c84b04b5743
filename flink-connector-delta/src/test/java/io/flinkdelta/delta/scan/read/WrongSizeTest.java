package io.flinkdelta.delta.scan.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.flink.source.split.SplitQueue;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The log's size of a file is not the file's. */
class WrongSizeTest {
    private static final int ROWS = 5000;

    @TempDir
    Path folder;

    private long create(double factor) throws IOException {
        TestTable table = TestTable.create(folder);
        long size = table.writeIds("data.parquet", 0, ROWS);
        table.commit(TestTable.add("data.parquet", Math.round(size * factor), "'partitionValues':{}"));
        return size;
    }

    private static List<Long> read(DeltaTable table, long splitSize) throws IOException {
        ScanSpec spec = Scans.spec(table, 1, splitSize);
        SplitQueue queue = new SplitQueue(splitSize, false, 0);
        queue.addPlanned(Scans.files(spec).stream()
                .map(slice -> new PlannedSlice(spec.snapshot(), slice))
                .toList());
        List<Long> ids = new ArrayList<>();
        for (DeltaSourceSplit split = queue.poll(1, Long.MAX_VALUE);
                split != null;
                split = queue.poll(1, Long.MAX_VALUE)) {
            for (FileSlice slice : Scans.slices(split)) {
                Scans.read(spec, slice, 0, row -> ids.add(row.getLong(0)));
            }
        }
        return ids;
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.0001, 0.5, 0.9999, 1.0001, 3, 1e9, 1e18})
    void everyRowIsReadOnceHoweverTheFileIsCut(double factor) throws IOException {
        create(factor);

        for (DeltaTable table : List.of(Tables.open(folder), RecordingFileSystem.watch(folder))) {
            assertThat(read(table, Long.MAX_VALUE)).isEqualTo(Scans.range(0, ROWS));
            assertThat(read(table, 7000)).isEqualTo(Scans.range(0, ROWS));
        }
    }

    @Test
    void theRightSizeCostsNoRequest() throws IOException {
        create(1);

        read(RecordingFileSystem.watch(folder), Long.MAX_VALUE);

        assertThat(RecordingFileSystem.operations())
                .filteredOn(operation -> operation.endsWith("data.parquet"))
                .containsExactly("open data.parquet");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.5, 1, 3})
    void aFileThatIsCutShortStillFails(double factor) throws IOException {
        long size = create(factor);
        Path file = folder.resolve("data.parquet");
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) size - 1));

        assertThatThrownBy(() -> read(RecordingFileSystem.watch(folder), Long.MAX_VALUE))
                .isInstanceOf(DeltaReadException.class)
                .hasMessageContainingAll("data.parquet", "has " + (size - 1) + " bytes where the log says", "backup");
    }
}
