package io.flinkdelta.delta.log.tail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.table.TableIdentity;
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
        return new LogTail(
                RecordingFileSystem.watch(folder), new TableIdentity(newest, "first-table"), 0, Long.MAX_VALUE);
    }

    private List<String> poll(LogTail tail) throws IOException {
        RecordingFileSystem.watch(folder);
        tail.poll();
        tail.verify();
        return RecordingFileSystem.operations();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 500})
    void anIdlePollAsksForTwoNamesAndEveryTenthLists(int newest) throws IOException {
        LogTail tail = follow(newest);
        String next = "stat %d.json".formatted(newest + 1);

        for (int poll = 1; poll <= 30; poll++) {
            assertThat(poll(tail))
                    .isEqualTo(
                            poll % 10 == 0
                                    ? List.of(next, "list _delta_log", next, "stat %d.json".formatted(newest))
                                    : List.of(next, "stat %d.json".formatted(newest)));
        }
    }

    /** The store lists only whole folders. */
    @Test
    void aLongLogIsListedLessOften() throws IOException {
        LogTail tail = follow(1);
        for (int i = 0; i < 10_000; i++) {
            Files.createFile(folder.resolve("_delta_log/" + i + ".tmp"));
        }
        List<Integer> listings = new ArrayList<>();
        for (int poll = 1; poll <= 50; poll++) {
            if (poll(tail).contains("list _delta_log")) {
                listings.add(poll);
            }
        }

        assertThat(listings).containsExactly(10, 30, 50);
    }

    @Test
    void aNewCommitIsFetchedOnce() throws IOException {
        LogTail tail = follow(1);
        table.commit(TestTable.add("f2"));

        poll(tail);
        try (CommitActionReader files = tail.read(2).files(List.of())) {
            assertThat(files.next()).isInstanceOf(AddFile.class);
        }

        assertThat(RecordingFileSystem.operations())
                .doesNotHaveDuplicates()
                .startsWith("stat 2.json")
                .endsWith("stat 1.json", "open 2.json")
                .hasSize(3 + 8);
    }

    @Test
    void anIdleStreamFindsAGapOfAnyWidth() throws IOException {
        LogTail tail = follow(1);
        TestTable.write(Tables.logFile(folder, 50, "json"), TestTable.add("f"));

        for (int i = 0; i < 10; i++) {
            poll(tail);
        }

        assertThat(tail.newestVersion()).isEqualTo(50);
        assertThatThrownBy(() -> tail.read(2)).hasMessageContainingAll("version 2", "gap", "version 50");
    }

    @Test
    void aTableThatIsCopiedOverItselfIsStillTheTable() throws IOException {
        LogTail tail = follow(1);
        Files.setLastModifiedTime(Tables.logFile(folder, 1, "json"), FileTime.fromMillis(1000));

        assertThat(poll(tail)).contains("list _delta_log");
        assertThat(poll(tail)).hasSize(2);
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
