package io.flinkdelta.system.faults;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.tail.LogTail;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.delta.table.TableIdentity;
import io.flinkdelta.testing.FaultyStore;
import io.flinkdelta.testing.LocalJob;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A writer that does not rename its commit into place. */
@Timeout(60)
class UnfinishedCommitTest {
    @TempDir
    Path folder;

    private TestTable table;
    private Path commit;
    private String text;

    @BeforeEach
    void createTable() throws IOException {
        table = TestTable.create(folder);
        table.commit(table.addIds("a", 0, 1));
        commit = Tables.logFile(folder, 2, "json");
        text = (table.addIds("b", 1, 2) + "\n" + table.addIds("c", 2, 3) + "\n").replace('\'', '"');
    }

    private void writeUpTo(int length) {
        try {
            Files.writeString(
                    commit,
                    text.substring(Files.exists(commit) ? (int) Files.size(commit) : 0, length),
                    CREATE,
                    APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The writer continues only after the reader has opened its commit a few times: first to the end of a line, and
     * then to the end of the file.
     */
    private FaultyStore slowWriter() {
        AtomicInteger opens = new AtomicInteger();
        return new FaultyStore(folder).follow((number, operation) -> {
            if (operation.equals("open " + commit.getFileName())) {
                opens.incrementAndGet();
            } else if (operation.equals("stat " + commit.getFileName()) && opens.get() > 1) {
                writeUpTo(opens.get() == 2 ? text.indexOf('\n') + 1 : text.length());
            }
            return FaultyStore.Fault.NONE;
        });
    }

    private LocalJob stream(DeltaTable at) throws IOException {
        ScanSpec spec = Scans.stream(at, new ScanStart.WithSnapshot(1), ScanEnd.atVersion(3), OnChange.FAIL, false);
        return new LocalJob(spec, Struct.of(Field.of("id", TypeKind.LONG)));
    }

    private void commitLast() {
        try {
            TestTable.write(Tables.logFile(folder, 3, "json"), "{'commitInfo':{}}");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Object> ids(LocalJob job) {
        return job.committed().stream().map(row -> row.values().get(0)).toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 30})
    void aQueryWaitsForIt(int written) throws IOException {
        writeUpTo(written);
        try (FaultyStore store = slowWriter()) {
            DeltaLog log = new DeltaLog(store.open());
            Snapshot newest = log.snapshot(log.newestVersion());

            LocalJob job = new LocalJob(Scans.spec(store.open(), newest.version(), 1 << 20), newest.schema());

            assertThat(ids(job.resume(Assertions::fail))).containsExactlyInAnyOrder(0L, 1L, 2L);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 30})
    void soDoesAStream(int written) throws IOException {
        try (FaultyStore store = slowWriter()) {
            Iterator<Runnable> writer = List.<Runnable>of(() -> writeUpTo(written), () -> {}, this::commitLast)
                    .iterator();

            assertThat(ids(stream(store.open()).resume(() -> writer.next().run())))
                    .containsExactly(0L, 1L, 2L);
        }
    }

    @Test
    void oneThatGrowsAfterItWasReadEndsTheStream() throws IOException {
        Iterator<Runnable> writer = List.<Runnable>of(
                        () -> writeUpTo(text.indexOf('\n') + 1), () -> writeUpTo(text.length()))
                .iterator();
        LocalJob job = stream(table.open());

        assertThatThrownBy(() -> job.resume(() -> writer.next().run()))
                .isInstanceOf(DeltaReadException.class)
                .hasMessageContainingAll("version 2", "has been rewritten");
    }

    @Test
    void oneThatGrowsWhileTheStreamIsDownEndsIt() throws IOException {
        writeUpTo(text.indexOf('\n') + 1);
        LocalJob job = stream(table.open());
        assertThatThrownBy(() -> job.resume(() -> {
                    throw new CancellationException();
                }))
                .isInstanceOf(CancellationException.class);
        assertThat(ids(job)).containsExactly(0L, 1L);
        writeUpTo(text.length());
        commitLast();

        assertThatThrownBy(() -> job.resume(Assertions::fail))
                .hasMessageContainingAll("version 2", "has been rewritten");
    }

    @Test
    void oneThatWasUnfinishedAtTheStartIsWatchedAsItWasRead() throws IOException {
        writeUpTo(30);
        LogTail tail = new LogTail(table.open(), new TableIdentity(1, "first-table"), 0, Long.MAX_VALUE);
        writeUpTo(text.length());

        assertThat(tail.read(2).addsData()).isTrue();
        tail.verify();
        Files.writeString(commit, text, APPEND);
        assertThatThrownBy(tail::verify).hasMessageContaining("has been rewritten");
    }

    @Test
    void anotherTablesLongerCommitDoesNotPassForIt() throws IOException {
        writeUpTo(30);
        LogTail tail = new LogTail(table.open(), new TableIdentity(1, "first-table"), 0, Long.MAX_VALUE);
        new TestTable(folder)
                .commit(TestTable.PROTOCOL, TestTable.metadata("second-table"))
                .commit(TestTable.add("x"));
        writeUpTo(text.length());

        tail.read(2);

        assertThatThrownBy(tail::verify).hasMessageContaining("is now second-table");
    }

    @Test
    void oneThatItsWriterHasLeftIsAnError() throws IOException {
        writeUpTo(text.length() - 30);
        Files.setLastModifiedTime(commit, FileTime.from(Instant.now().minusSeconds(9)));

        assertThatThrownBy(() -> Scans.ids(folder, 2))
                .isInstanceOf(DeltaReadException.class)
                .hasMessageContainingAll("commit of version 2", "cut short");
    }
}
