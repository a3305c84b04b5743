package io.flinkdelta.delta.log.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.tail.LogTail;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.LogFileNames;
import io.flinkdelta.delta.table.TableIdentity;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only a listing tells where a log ends. */
class EndOfLogTest {
    @TempDir
    Path folder;

    private TestTable table;

    /** Version v adds the id v. Version 2 has a log checkpoint, which {@code _last_checkpoint} names. */
    @BeforeEach
    void writeTable() throws IOException {
        table = TestTable.create(folder);
        for (int version = 1; version <= 40; version++) {
            table.commit(table.addIds("f" + version, version, version + 1));
        }
        KernelOracle.checkpoint(folder, 2);
    }

    private void deleteCommits(long first, long last) throws IOException {
        for (long version = first; version <= last; version++) {
            Files.delete(Tables.logFile(folder, version, "json"));
        }
    }

    private long newest(boolean isRemote) throws IOException {
        return new DeltaLog(isRemote ? RecordingFileSystem.watch(folder) : table.open()).newestVersion();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWideGapIsNotTheEnd(boolean isRemote) throws IOException {
        deleteCommits(4, 38);

        assertThat(newest(isRemote)).isEqualTo(40);
        assertThatThrownBy(() -> Scans.ids(folder, 40)).hasMessageContaining("versions 4 to 38 are missing");
        assertThat(Scans.ids(folder, 3)).containsExactlyInAnyOrder(1L, 2L, 3L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOldHintBeforeAGapDoesNotHideALaterCheckpoint(boolean isRemote) throws IOException {
        KernelOracle.checkpoint(folder, 39);
        TestTable.write(folder.resolve("_delta_log/_last_checkpoint"), "{'version':2}");
        deleteCommits(4, 38);

        assertThat(Scans.ids(folder, newest(isRemote))).containsExactlyInAnyOrderElementsOf(Scans.range(1, 41));
    }

    @Test
    void aLocalListingStartsAtAName() throws IOException {
        assertThat(Tables.IO.listFiles(table.open().logFolder(), LogFileNames.prefix(39)))
                .extracting(FileInfo::name)
                .containsExactlyInAnyOrder(LogFileNames.commit(39), LogFileNames.commit(40), "_last_checkpoint");
    }

    /** A link to itself fails as a broken mount does, with an error that is not "no such file". */
    @Test
    void aLocalErrorIsNotAMissingCommit() throws IOException {
        DeltaTable location = Tables.open(folder, 0, Duration.ofMinutes(1));
        LogTail tail = new LogTail(location, new TableIdentity(40, "first-table"), 0, Long.MAX_VALUE);
        Path broken = Tables.logFile(folder, 41, "json");
        Files.createSymbolicLink(broken, broken);

        assertThatThrownBy(tail::poll).isInstanceOf(IOException.class).hasMessageContaining("41.json");
        assertThatThrownBy(() -> new DeltaLog(location).newestVersion()).isInstanceOf(IOException.class);
    }

    @Test
    void aPathThroughAFileIsMissing() throws IOException {
        assertThat(DeltaTable.existsAt(table.open().root().child("f1"), Tables.IO))
                .isFalse();
    }
}
