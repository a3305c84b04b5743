package io.flinkdelta.delta.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists every request that planning makes of the storage, in any order. The table has a log checkpoint at 3. */
class FileOperationsTest {
    /** These read the hint, list the log, and check that the listing is complete. */
    private static final List<String> FINDING_THE_NEWEST =
            List.of("open _last_checkpoint", "list _delta_log", "stat 7.json");

    private static final List<String> REPLAY =
            List.of("open 6.json", "open 5.json", "open 4.json", "open 3.checkpoint.parquet");

    @TempDir
    Path table;

    @BeforeEach
    void copyTable() throws IOException {
        Tables.copy("spark-checksum", table);
    }

    private Snapshot plan(boolean useChecksums) throws IOException {
        return plan(RecordingFileSystem.watch(table), useChecksums);
    }

    private static Snapshot plan(DeltaTable location, boolean useChecksums) throws IOException {
        DeltaLog log = new DeltaLog(location.withChecksums(useChecksums));
        return log.snapshot(log.newestVersion());
    }

    @SafeVarargs
    private static void assertOperations(List<String>... parts) {
        List<String> expected = new ArrayList<>();
        for (List<String> part : parts) {
            expected.addAll(part);
        }
        assertThat(RecordingFileSystem.operations()).containsExactlyInAnyOrderElementsOf(expected);
    }

    private static void assertIsNewest(Snapshot snapshot) {
        assertThat(snapshot.version()).isEqualTo(6);
        assertThat(snapshot.schema().describe()).isEqualTo("struct<id:long,p:string,added:integer>");
    }

    @Test
    void theChecksumSparesCheckpointAndCommits() throws IOException {
        assertIsNewest(plan(true));

        assertOperations(FINDING_THE_NEWEST, List.of("open 6.crc"));
    }

    @Test
    void aNamedVersionTakesTwoRequests() throws IOException {
        Snapshot snapshot = new DeltaLog(RecordingFileSystem.watch(table)).snapshot(2);

        assertThat(snapshot.schema().describe()).isEqualTo("struct<id:long,p:string>");
        assertOperations(List.of("stat 2.json", "open 2.crc"));
    }

    @Test
    void withChecksumsOffTheLogIsReplayed() throws IOException {
        assertIsNewest(plan(false));

        assertOperations(FINDING_THE_NEWEST, REPLAY);
    }

    @Test
    void aMissingChecksumIsNotReplacedByAnOlderOne() throws IOException {
        Files.delete(Tables.logFile(table, 6, "crc"));

        assertIsNewest(plan(true));

        assertOperations(FINDING_THE_NEWEST, List.of("open 6.crc"), REPLAY);
    }

    static Stream<UnaryOperator<String>> damage() {
        return Stream.of(
                text -> "",
                text -> "\0".repeat(text.length()),
                text -> text.strip().substring(0, text.strip().length() - 1),
                text -> text.replace("\"metadata\":{\"id\"", "\"other\":{\"id\""),
                text -> text.replace("\"protocol\"", "\"other\""),
                text -> text.replace("\"schemaString\":\"{", "\"schemaString\":\""),
                text -> text.replace("\"partitionColumns\"", "\"other\""));
    }

    @ParameterizedTest
    @MethodSource("damage")
    void anIncompleteOrCorruptChecksumFallsBackToReplay(UnaryOperator<String> damage) throws IOException {
        Path checksum = Tables.logFile(table, 6, "crc");
        Files.writeString(checksum, damage.apply(Files.readString(checksum)));

        assertIsNewest(plan(true));

        assertOperations(FINDING_THE_NEWEST, List.of("open 6.crc"), REPLAY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{}", "{\"version\":\"x\"}", "[3]", "{\"version\":50}"})
    void anUnusableHintCostsNothing(String hint) throws IOException {
        Files.writeString(table.resolve("_delta_log/_last_checkpoint"), hint);

        assertIsNewest(plan(true));

        assertOperations(FINDING_THE_NEWEST, List.of("open 6.crc"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecondQueryOnlyChecksForNewCommits(boolean useChecksums) throws IOException {
        plan(useChecksums);

        assertIsNewest(plan(useChecksums));

        assertOperations(FINDING_THE_NEWEST);
    }

    @Test
    void slashesDoNotMakeAnotherTable() throws IOException {
        plan(true);
        RecordingFileSystem.watch(table);

        assertIsNewest(plan(Tables.open("recorded://" + table.toString().replace("/", "//") + "//"), true));

        assertOperations(FINDING_THE_NEWEST);
    }

    /** trinodb/trino#13737 */
    @Test
    void aRecreatedTableIsNotServedFromTheCache() throws IOException {
        plan(true);
        // The same path, version and even size of the commit: only its time tells.
        Path checksum = Tables.logFile(table, 6, "crc");
        Files.writeString(checksum, Files.readString(checksum).replace("added", "other"));
        Files.setLastModifiedTime(
                Tables.logFile(table, 6, "json"), FileTime.from(Instant.now().minusSeconds(60)));

        assertThat(plan(true).schema().describe()).contains("other:integer");

        assertOperations(FINDING_THE_NEWEST, List.of("open 6.crc"));
    }

    @Test
    void aCommitWhoseTimeCouldRecurIsNotCached() throws IOException {
        Files.setLastModifiedTime(
                Tables.logFile(table, 6, "json"), FileTime.from(Instant.now().plusSeconds(600)));
        plan(true);

        plan(true);

        assertOperations(FINDING_THE_NEWEST, List.of("open 6.crc"));
    }

    @Test
    void anOutageIsNotTakenForTheEndOfTheLog() throws IOException {
        DeltaTable location = RecordingFileSystem.watch(table);
        RecordingFileSystem.fail("list _delta_log");

        assertThatThrownBy(() -> plan(location, true))
                .isInstanceOf(IOException.class)
                .hasMessage("The storage is down");
    }

    @Test
    void listingFilesOpensEachLogFileOnce() throws IOException {
        ScanSpec spec = Scans.spec(RecordingFileSystem.watch(table), 6, 1);
        RecordingFileSystem.watch(table);

        assertThat(Scans.files(spec)).isNotEmpty();

        assertOperations(List.of(
                "open _last_checkpoint",
                "stat 4.json",
                "stat 5.json",
                "stat 6.json",
                "stat 3.checkpoint.parquet",
                "open 6.json",
                "open 5.json",
                "open 4.json",
                "open 3.checkpoint.parquet",
                "stat 6.json"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theNewestIsFoundWhateverTheLengthOfTheTail(boolean isRemote, @TempDir Path other) throws IOException {
        TestTable growing = TestTable.create(other);
        Files.writeString(other.resolve("_delta_log/_last_checkpoint"), "{\"version\":0}");
        for (int version = 1; version <= 300; version++) {
            growing.commit(TestTable.add("f" + version));
            DeltaTable location = isRemote ? RecordingFileSystem.watch(other) : growing.open();
            assertThat(new DeltaLog(location).newestVersion()).isEqualTo(version);
        }
    }
}
