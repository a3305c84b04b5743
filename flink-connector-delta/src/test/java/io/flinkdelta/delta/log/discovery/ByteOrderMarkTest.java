package io.flinkdelta.delta.log.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.parse.ChecksumFile;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ByteOrderMarkTest {

    @TempDir
    Path folder;

    private void markEveryJsonFile(String table) throws IOException {
        Tables.copy(table, folder);
        try (Stream<Path> log = Files.list(folder.resolve("_delta_log"))) {
            for (Path file : log.filter(
                            path -> path.getFileName().toString().matches("\\d.*\\.(json|crc)|_last_checkpoint"))
                    .toList()) {
                var time = Files.getLastModifiedTime(file);
                Files.setLastModifiedTime(Files.writeString(file, "\uFEFF" + Files.readString(file)), time);
            }
        }
    }

    private long newest() throws IOException {
        return new DeltaLog(Tables.open(folder)).newestVersion();
    }

    @ParameterizedTest
    @ValueSource(strings = {"spark-checksum", "spark-checkpoint-v2", "spark-log-compaction"})
    void aMarkChangesNoRow(String table) throws IOException {
        markEveryJsonFile(table);

        assertThat(Scans.rows(folder, newest()))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(Scans.rows(Tables.named(table), newest()));
    }

    @Test
    void norDoesItSpoilAHint() throws IOException {
        markEveryJsonFile("spark-checksum");
        DeltaTable log = Tables.open(folder);

        assertThat(ChecksumFile.read(log, newest())).isNotNull();
        assertThat(LastCheckpoint.read(log)).isNotNull();
    }

    /** Zeros in the first four bytes make the rest pass for UTF-16 or UTF-32. */
    @ParameterizedTest
    @CsvSource({"0, 1", "0, 2", "0, 3", "0, 4", "1, 2", "1, 4", "2, 4", "0, 999", "1, 999"})
    void zeroedBytesAreDamage(int from, int to) throws IOException {
        TestTable.create(folder).commit(TestTable.add("a")).commit(TestTable.add("b"));
        Path commit = Tables.logFile(folder, 1, "json");
        byte[] bytes = Files.readAllBytes(commit);
        Arrays.fill(bytes, from, Math.min(to, bytes.length), (byte) 0);
        Files.write(commit, bytes);

        assertThatThrownBy(() -> Scans.rows(folder, 2))
                .isInstanceOf(DeltaReadException.class)
                .hasMessageContaining("00000000000000000001.json) is unreadable");
    }

    /** The newest commit is read once more, to see whether it is still being written. */
    @Test
    void soAreTheyInTheNewestCommit() throws IOException {
        TestTable.create(folder).commit(TestTable.add("a"));
        Path commit = Files.write(Tables.logFile(folder, 1, "json"), new byte[] {0, 0, '{', 0, '}'});
        Files.setLastModifiedTime(commit, FileTime.fromMillis(0));

        assertThatThrownBy(() -> Scans.rows(folder, 1))
                .isInstanceOf(DeltaReadException.class)
                .hasMessageContaining("00000000000000000001.json) is unreadable");
    }
}
