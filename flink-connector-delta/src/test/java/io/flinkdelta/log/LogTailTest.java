package io.flinkdelta.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.model.AddFile;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogTailTest {
    @TempDir
    Path folder;

    private TestTable table;

    private LogTail follow(int newest) throws IOException {
        table = TestTable.create(folder);
        for (int version = 1; version <= newest; version++) {
            table.commit(TestTable.add("f" + version));
        }
        return new LogTail(RecordingFileSystem.watch(folder), true, new TableIdentity(newest, "first-table"));
    }

    private List<String> poll(LogTail tail) throws IOException {
        RecordingFileSystem.watch(folder);
        tail.poll();
        tail.verify();
        return RecordingFileSystem.operations();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 500})
    void anIdlePollAsksForThreeNames(int newest) throws IOException {
        LogTail tail = follow(newest);

        assertThat(poll(tail))
                .containsExactly(
                        "stat %d.json".formatted(newest + 1),
                        "stat %d.json".formatted(newest + 2),
                        "stat %d.json".formatted(newest));
        for (int i = 0; i < 30; i++) {
            assertThat(poll(tail)).hasSize(3).noneMatch(operation -> operation.startsWith("list"));
        }
    }

    @Test
    void aNewCommitIsFetchedOnce() throws IOException {
        LogTail tail = follow(1);
        table.commit(TestTable.add("f2"));

        poll(tail);
        try (CommitFiles files = tail.read(2).files(List.of())) {
            assertThat(files.next()).isInstanceOf(AddFile.class);
        }

        assertThat(RecordingFileSystem.operations())
                .containsExactly("stat 2.json", "stat 4.json", "stat 3.json", "stat 1.json", "open 2.json");
    }

    @Test
    void aWideGapShowsInTheHint() throws IOException {
        LogTail tail = follow(1);
        TestTable.write(Tables.logFile(folder, 50, "json"), TestTable.add("f"));
        TestTable.write(folder.resolve("_delta_log/_last_checkpoint"), "{'version':50}");

        for (int i = 0; i < 10; i++) {
            poll(tail);
        }

        assertThat(tail.newestVersion()).isEqualTo(50);
        assertThatThrownBy(() -> tail.read(2)).hasMessageContainingAll("version 2", "gap", "version 50");
    }

    @Test
    void aFalseHintCostsOneListing() throws IOException {
        LogTail tail = follow(1);
        TestTable.write(folder.resolve("_delta_log/_last_checkpoint"), "{'version':50}");
        List<String> operations = new ArrayList<>();

        for (int i = 0; i < 40; i++) {
            operations.addAll(poll(tail));
        }

        assertThat(operations).containsOnlyOnce("list _delta_log");
        assertThat(tail.newestVersion()).isEqualTo(1);
    }

    @Test
    void aTableThatIsCopiedOverItselfIsStillTheTable() throws IOException {
        LogTail tail = follow(1);
        Files.setLastModifiedTime(Tables.logFile(folder, 1, "json"), FileTime.fromMillis(1000));

        assertThat(poll(tail)).contains("list _delta_log");
        assertThat(poll(tail)).hasSize(3);
    }

    @Test
    void aCommitThatIsRewrittenIsAnError() throws IOException {
        LogTail tail = follow(1);
        TestTable.write(Tables.logFile(folder, 1, "json"), TestTable.add("f1"), TestTable.add("another"));

        assertThatThrownBy(() -> poll(tail)).hasMessageContainingAll("version 1", "rewritten");
    }

    @Test
    void anOutageIsNotTheEndOfTheLog() throws IOException {
        LogTail tail = follow(1);
        RecordingFileSystem.fail("stat 2.json");

        assertThatThrownBy(tail::poll).isInstanceOf(IOException.class);
    }
}
