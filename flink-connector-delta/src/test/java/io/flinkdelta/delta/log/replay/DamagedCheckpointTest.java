package io.flinkdelta.delta.log.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.LocalJob;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A log checkpoint is a hint for as long as its commits are there. */
class DamagedCheckpointTest {
    private static final int FILES = 60;
    private static final String PART = "checkpoint.000000000%d.0000000003.parquet";

    @TempDir
    Path folder;

    private static void cutInHalf(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
    }

    /** Version 13 has a checkpoint of three parts, and version 3 has a checkpoint of one part. */
    @ParameterizedTest
    @CsvSource({"1, false", "2, false", "3, false", "3, true"})
    void eachFileIsReadOnceWhicheverPartIsDamaged(int part, boolean olderToo) throws IOException {
        Tables.copy("pyarrow-multi-part-checkpoint", folder);
        List<Long> ids = Scans.ids(Tables.named("pyarrow-multi-part-checkpoint"), 14);
        cutInHalf(Tables.logFile(folder, 13, PART.formatted(part)));
        if (olderToo) {
            cutInHalf(Tables.logFile(folder, 3, "checkpoint.parquet"));
        }

        assertThat(Scans.ids(folder, 14)).isNotEmpty().containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void aReplayResumesAtEveryFile() throws IOException {
        Tables.copy("pyarrow-multi-part-checkpoint", folder);
        cutInHalf(Tables.logFile(folder, 13, PART.formatted(3)));
        DeltaTable table = Tables.open(folder);
        Snapshot snapshot = new DeltaLog(table).snapshot(14);
        List<String> all = Scans.remainingPaths(LiveFiles.of(table, snapshot, true, null));

        try (LiveFiles files = LiveFiles.of(table, snapshot, true, null)) {
            for (int done = 1; files.next() != null; done++) {
                LiveFiles resumed = new LiveFiles(
                        table, files.segment(), snapshot.metadata().id(), true, null);
                resumed.skipTo(files.position());

                assertThat(Scans.remainingPaths(resumed)).isEqualTo(all.subList(done, all.size()));
            }
            assertThat(files.segment().replaced().position().file())
                    .as("the log file of the last add before the damage")
                    .isEqualTo(2);
        }
        assertThat(all).doesNotHaveDuplicates();
    }

    /** The footer stays whole, so the damage shows only when a file's path is wanted. */
    @Test
    void aDamagedPageGivesWayToTheCommits() throws IOException {
        TestTable table = TestTable.create(folder);
        for (int id = 0; id < FILES; id++) {
            table.commit(table.addIds("f" + id, id, id + 1));
        }
        KernelOracle.checkpoint(folder, FILES - 20);
        Path checkpoint = Tables.logFile(folder, FILES - 20, "checkpoint.parquet");
        byte[] bytes = Files.readAllBytes(checkpoint);
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(checkpoint))) {
            reader.getRowGroups().get(0).getColumns().stream()
                    .filter(column -> column.getPath().toDotString().equals("add.path"))
                    .forEach(column -> Arrays.fill(
                            bytes, (int) column.getStartingPos(), (int) column.getStartingPos() + 50, (byte) 0));
        }
        Files.write(checkpoint, bytes);

        LocalJob job = new LocalJob(Scans.spec(table.open(), FILES, 1 << 20), Struct.of(Field.of("id", TypeKind.LONG)));
        assertThat(job.resume(Assertions::fail).committed())
                .extracting(row -> row.values().get(0))
                .containsExactlyInAnyOrderElementsOf(Scans.range(0, FILES));

        Files.delete(Tables.logFile(folder, 1, "json"));
        assertThatThrownBy(() -> Scans.ids(folder, FILES))
                .hasMessageContaining(checkpoint.getFileName() + " is unreadable");
    }

    /** Version 4 has a checkpoint with sidecars. The commits go back to another, at version 2. */
    @Test
    void aMissingSidecarGivesWayToAnOlderCheckpoint() throws IOException {
        Tables.copy("spark-checkpoint-v2", folder);
        try (Stream<Path> sidecars = Files.list(folder.resolve("_delta_log/_sidecars"))) {
            Files.delete(sidecars.max(Comparator.naturalOrder()).orElseThrow());
        }

        assertThat(Scans.ids(folder, 5))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(Scans.ids(Tables.named("spark-checkpoint-v2"), 5));
    }
}
