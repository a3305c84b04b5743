package io.flinkdelta.delta.log.replay;

import static io.flinkdelta.testing.TestTable.add;
import static io.flinkdelta.testing.TestTable.remove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.discovery.ReplayPosition;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LiveFilesTest {
    @TempDir
    Path folder;

    private static LiveFiles open(Path table, long version) throws IOException {
        return open(Tables.open(table), version);
    }

    private static LiveFiles open(DeltaTable location, long version) throws IOException {
        String id = new DeltaLog(location).snapshot(version).metadata().id();
        return new LiveFiles(location, DeltaLog.segment(location, version), id, true, null);
    }

    private static List<String> rest(LiveFiles files) throws IOException {
        try (files) {
            List<String> names = new ArrayList<>();
            for (AddFile add = files.next(); add != null; add = files.next()) {
                names.add(add.path()
                        + (add.deletionVector() == null
                                ? ""
                                : "#" + add.deletionVector().pathOrInlineDv()));
            }
            return names;
        }
    }

    private List<String> live(long version) throws IOException {
        List<String> local = rest(open(folder, version));
        assertThat(rest(open(RecordingFileSystem.watch(folder), version)))
                .as("fetched side by side")
                .isEqualTo(local);
        return local;
    }

    private static String withVector(String action, String vector) {
        return vector.isEmpty()
                ? action
                : action.replace(
                        "'dataChange'",
                        "'deletionVector':{'storageType':'i','pathOrInlineDv':'%s','sizeInBytes':1,'cardinality':1},'dataChange'"
                                .formatted(vector));
    }

    /** Compares the backward replay with the obvious forward one. */
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void randomHistoriesReplayAsTheyWereWritten(long seed) throws IOException {
        Random random = new Random(seed);
        TestTable table = TestTable.create(folder);
        Map<String, String> vectorByPath = new HashMap<>();
        for (int version = 1; version <= 30; version++) {
            List<String> actions = new ArrayList<>(List.of("{'commitInfo':{}}"));
            for (int file : random.ints(12, 0, 60).distinct().toArray()) {
                String path = "f" + file;
                String old = vectorByPath.remove(path);
                String vector = List.of("", "a", "b").get(random.nextInt(3));
                if (old == null || random.nextBoolean()) {
                    actions.add(withVector(add(path), vector));
                    vectorByPath.put(path, vector);
                }
                if (old != null && !old.equals(vectorByPath.get(path))) {
                    actions.add(withVector(remove(path), old));
                }
            }
            Collections.shuffle(actions, random);
            table.commit(actions.toArray(String[]::new));

            assertThat(live(version))
                    .containsExactlyInAnyOrderElementsOf(vectorByPath.entrySet().stream()
                            .map(file -> file.getKey() + (file.getValue().isEmpty() ? "" : "#" + file.getValue()))
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "spark-checksum,6",
        "spark-checkpoint-v2,3",
        "spark-checkpoint-v2,5",
        "spark-log-compaction,7",
        "pyarrow-multi-part-checkpoint,14"
    })
    void resumesAfterAnyFile(String name, long version) throws IOException {
        List<String> all = rest(open(Tables.named(name), version));
        assertThat(all).hasSizeGreaterThan(2);
        try (LiveFiles files = open(Tables.named(name), version)) {
            for (int done = 1; files.next() != null; done++) {
                LiveFiles resumed = open(Tables.named(name), version);
                resumed.skipTo(files.position());

                assertThat(rest(resumed)).isEqualTo(all.subList(done, all.size()));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"spark-checksum,6", "spark-checkpoint-v2,5", "pyarrow-multi-part-checkpoint,14"})
    void resumesInARemoteLogAfterFilesThatWereNotLookedAt(String name, long version) throws IOException {
        DeltaTable remote = RecordingFileSystem.watch(Tables.named(name).toAbsolutePath());
        try (LiveFiles unread = open(remote, version);
                LiveFiles read = open(Tables.named(name), version)) {
            List<String> left = rest(open(Tables.named(name), version));
            assertThat(left).hasSizeGreaterThan(2);
            while (unread.next(at -> true) != null) {
                left = read.next(at -> at.file() != null) ? left.subList(1, left.size()) : left;
                LiveFiles resumed = open(remote, version);
                resumed.skipTo(unread.position());
                assertThat(rest(resumed)).isEqualTo(left);
            }
            assertThat(left).isEmpty();
        }
    }

    @Test
    void aCommitThatWasFetchedAheadFailsWhenItsTurnComes() throws IOException {
        TestTable.create(folder).commit(add("a")).commit(add("b")).commit(add("c"));
        try (LiveFiles files = open(RecordingFileSystem.watch(folder), 3)) {
            RecordingFileSystem.fail("open 1.json");
            assertThat(files.next().path()).isEqualTo("c");
            assertThat(files.next().path()).isEqualTo("b");
            assertThatThrownBy(files::next).hasMessageContainingAll("version 1", "The storage is down");
        }
    }

    @Test
    void largeCommitsCancelEachOther() throws IOException {
        TestTable.create(folder)
                .commit(IntStream.range(0, 30_000).mapToObj(i -> add("f" + i)).toArray(String[]::new))
                .commit(IntStream.range(0, 10_000)
                        .mapToObj(i -> remove("f" + i))
                        .toArray(String[]::new))
                .commit(IntStream.range(10_000, 20_000)
                        .mapToObj(i -> remove("f" + i))
                        .toArray(String[]::new));

        assertThat(live(3))
                .isEqualTo(
                        IntStream.range(20_000, 30_000).mapToObj(i -> "f" + i).toList());
    }

    @Test
    void doesNotResumeInALogThatWasRewritten() throws IOException {
        TestTable.create(folder).commit(add("a"), add("b"), add("c"));
        ReplayPosition position;
        try (LiveFiles files = open(folder, 1)) {
            files.next();
            position = files.position();
        }
        TestTable.write(Tables.logFile(folder, 1, "json"), add("b"), add("a"), add("c"));

        try (LiveFiles files = open(folder, 1)) {
            assertThatThrownBy(() -> files.skipTo(position)).hasMessageContaining("version 1 has been rewritten");
        }
    }

    @Test
    void noticesThatTheTableWasReplacedAfterPlanning() throws IOException {
        DeltaTable table = TestTable.create(folder).open();

        assertThatThrownBy(() -> rest(new LiveFiles(table, DeltaLog.segment(table, 0), "older-table", false, null)))
                .hasMessageContainingAll("older-table", "first-table", "dropped and created again");
    }

    @Test
    void aFileIsTheSameUnderAnySpellingOfItsPath() throws IOException {
        TestTable.create(folder)
                .commit(add("a%20b"), add("c"), add("d"), add("e+f"), add("g%2541"))
                .commit(
                        remove("a b"),
                        remove(folder + "/c"),
                        remove("file://" + folder + "/./d"),
                        remove("e%20f"),
                        remove("g%41"));

        assertThat(rest(open(folder, 2))).containsExactly("e+f", "g%2541");
    }

    @Test
    void aPathIsLiveOnceEvenIfItsOldVectorWasNeverRemoved() throws IOException {
        TestTable.create(folder).commit(add("a"), add("a")).commit(withVector(add("a"), "new"));

        assertThat(live(1)).containsExactly("a");
        assertThat(live(2)).containsExactly("a#new");
    }

    @Test
    void withinACommitAnAddMayFollowItsRemoveButNotPrecedeIt() throws IOException {
        TestTable.create(folder).commit(add("a")).commit(remove("a"), add("a")).commit(add("b"), remove("b"));

        assertThat(live(2)).containsExactly("a");
        assertThatThrownBy(() -> live(3)).hasMessageContainingAll("version 3", "adds b and then removes it");
    }

    @Test
    void anEmptyVectorDescriptorMeansNone() throws IOException {
        assertThat(rest(open(Tables.named("pyarrow-absent-vector-in-checkpoint"), 2)))
                .isNotEmpty()
                .noneMatch(name -> name.contains("#"));
    }

    @Test
    void aCompactionStandsInForItsCommitsUnlessItIsStaleDamagedOrUnreconciled() throws IOException {
        DeltaTable table = TestTable.create(folder)
                .commit(add("a"))
                .commit(add("b"))
                .commit(remove("a"))
                .open();
        Path compaction = Tables.logFile(folder, 1, "00000000000000000003.compacted.json");

        TestTable.write(compaction, add("b"), remove("a"));
        assertThat(DeltaLog.segment(table, 3).compactions()).containsExactly(new LogSegment.Compaction(1, 3));
        assertThat(live(3)).containsExactly("b");
        assertThat(live(2)).containsExactlyInAnyOrder("a", "b");

        TestTable.write(compaction, add("of-an-earlier-table"));
        Files.setLastModifiedTime(compaction, FileTime.fromMillis(1000));
        assertThat(live(3)).containsExactly("b");

        for (String damaged : List.of("", add("x") + "\n{'add':", String.join("\n", remove("a"), add("b"), add("a")))) {
            TestTable.write(compaction, damaged);
            assertThat(live(3)).containsExactly("b");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "\0\0\0\0\0\0",
                "{'add':{'path':'b','size':1",
                "oops",
                "17",
                "{'add':{'size':1}}",
                "{'add':{'path':'b'}}",
                "{'add':[]}",
                "{'remove':{}}"
            })
    void aDamagedCommitIsNamedAndSparesEarlierVersions(String line) throws IOException {
        TestTable.create(folder).commit(add("a")).commit(line).commit(add("c"));

        assertThatThrownBy(() -> live(3))
                .isInstanceOf(DeltaReadException.class)
                .hasMessageContainingAll(folder.toString(), "commit of version 2", "'scan.version'");
        assertThat(live(1)).containsExactly("a");
    }

    @Test
    void unknownActionsAndHugeStringsAreSteppedOver() throws IOException {
        TestTable.create(folder)
                .commit(
                        "{'future':{'add':{'path':'x'}}}\r",
                        "",
                        "{'add':null,'commitInfo':{'text':'" + "x".repeat(21_000_000) + "'}}",
                        add("a"));

        assertThat(live(1)).containsExactly("a");
    }
}
