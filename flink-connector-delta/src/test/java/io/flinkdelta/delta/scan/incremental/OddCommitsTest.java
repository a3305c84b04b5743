package io.flinkdelta.delta.scan.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.PlanningResult;
import io.flinkdelta.delta.scan.PlanningStatus;
import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.plan.ChangeSource;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.plan.ListingProgress;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.LocalJob;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.assertj.core.api.ListAssert;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Commits whose actions do not say what they change. The file {@code a} has the ids 0 to 3, and {@code b} the id 10.
 */
class OddCommitsTest {
    private static final String FIRST = "'partitionValues':{'p':'1'}";

    @TempDir
    Path folder;

    private TestTable table;
    private long size;

    private void create(String partitionType) throws IOException {
        table = TestTable.create(folder, "p:" + partitionType);
        size = table.writeIds("a", 0, 4);
        table.commit(add("a", FIRST), TestTable.add("b", table.writeIds("b", 10, 11), FIRST));
    }

    private String add(String path, String fields, long... deleted) throws IOException {
        return TestTable.add(
                path,
                size,
                deleted.length == 0 ? fields : fields + ",'deletionVector':{" + DeletionVectors.inline(deleted) + "}");
    }

    private String remove(String path, String fields, long... deleted) throws IOException {
        return add(path, fields, deleted).replace("'add'", "'remove'");
    }

    private static String moved(String action) {
        return action.replace("'dataChange':true", "'dataChange':false");
    }

    /**
     * Asserts that the changelog from every start adds up to the last snapshot. Returns an assertion on that snapshot's
     * ids.
     */
    private ListAssert<Long> assertChangelogEqualsSnapshot() throws IOException {
        DeltaLog log = new DeltaLog(table.open());
        long last = log.newestVersion();
        Map<List<Object>, Long> snapshot =
                Scans.rows(folder, last).stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
        for (long first = -1; first < last; first++) {
            ScanStart start = first < 0 ? new ScanStart.AtCommit(0, null) : new ScanStart.WithSnapshot(first);
            ScanSpec spec = Scans.stream(table.open(), start, ScanEnd.atVersion(last), OnChange.CHANGELOG, false);
            assertThat(new LocalJob(spec, log.snapshot(last).schema())
                            .resume(Assertions::fail)
                            .net())
                    .as("from %s", start)
                    .isEqualTo(snapshot);
        }
        return assertThat(Scans.ids(folder, last));
    }

    @Test
    void aFileThatIsRemovedTwiceIsRetractedOnce() throws IOException {
        create("string");
        table.commit(remove("a", FIRST)).commit(remove("a", FIRST));

        assertChangelogEqualsSnapshot().containsExactly(10L);
    }

    @Test
    void aFileThatIsAddedTwiceIsInsertedOnce() throws IOException {
        create("string");
        table.commit(add("a", FIRST)).commit(add("./a", FIRST, 2));

        assertChangelogEqualsSnapshot().containsExactlyInAnyOrder(0L, 1L, 3L, 10L);
    }

    @Test
    void aRemoveThatMisnamesItsVectorGivesWayToTheAdd() throws IOException {
        create("string");
        table.commit(remove("a", FIRST), add("a", FIRST, 0)).commit(remove("a", FIRST), add("a", FIRST, 0, 1));

        assertChangelogEqualsSnapshot().containsExactlyInAnyOrder(2L, 3L, 10L);
    }

    @Test
    void aRemoveThatMatchesNoLiveFileRetractsNothing() throws IOException {
        create("string");
        table.commit(remove("a", FIRST), add("a", FIRST, 0)).commit(remove("a", FIRST), remove("b", FIRST, 0));

        assertChangelogEqualsSnapshot().containsExactlyInAnyOrder(1L, 2L, 3L, 10L);
    }

    @Test
    void aRemoveWithOtherPartitionValuesRetractsThoseOfTheAdd() throws IOException {
        create("string");
        table.commit(remove("a", "'partitionValues':{'p':null}"));

        assertChangelogEqualsSnapshot().containsExactly(10L);
    }

    /** An OPTIMIZE that missed its conflict with a DELETE brings the deleted rows back. */
    @Test
    void aCompactionOfARemovedFileInsertsItsRows() throws IOException {
        create("string");
        table.writeIds("compacted", 0, 4);
        table.commit(remove("a", FIRST)).commit(moved(remove("a", FIRST)), moved(add("compacted", FIRST)));

        assertChangelogEqualsSnapshot().containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 10L);
    }

    @Test
    void aChangeThatIsMarkedAsNoneIsAChange() throws IOException {
        create("string");
        table.commit(moved(add("a", FIRST, 3))).commit(moved(remove("b", FIRST)));

        assertChangelogEqualsSnapshot().containsExactlyInAnyOrder(0L, 1L, 2L);
    }

    @Test
    void aSoundCompactionIsNotRead() throws IOException {
        create("string");
        table.commit(moved(remove("a", FIRST)), moved(add("absent", FIRST))).commit(moved(add("absent", FIRST)));

        assertThat(Scans.files(Scans.stream(
                        table.open(),
                        new ScanStart.AtCommit(2, null),
                        ScanEnd.atVersion(3),
                        OnChange.CHANGELOG,
                        false)))
                .isEmpty();
    }

    @Test
    void changeFilesAreNotTrusted() throws IOException {
        create("string");
        table.commit(
                remove("a", FIRST),
                add("a", FIRST, 1),
                moved(add("changes-without-rows", FIRST)).replace("'add'", "'cdc'"));

        assertChangelogEqualsSnapshot().containsExactlyInAnyOrder(0L, 2L, 3L, 10L);
    }

    /** The text 0.1 is another number as a float than as a double. */
    @Test
    void aWidenedFloatPartitionUpdatesItsRows() throws IOException {
        create("float");
        String tenth = "'partitionValues':{'p':'0.1'}";
        table.writeIds("c", 0, 4);
        table.writeIds("d", 0, 4);
        table.commit(add("c", tenth), add("d", tenth))
                .commit(TestTable.metadata("first-table", "p:double"))
                .commit(remove("c", tenth));

        assertChangelogEqualsSnapshot().hasSize(9);
        assertThat(Scans.rows(folder, 4)).contains(List.of(0L, 0.1));
        assertThat(Scans.files(Scans.stream(
                        table.open(),
                        new ScanStart.AtCommit(3, null),
                        ScanEnd.atVersion(3),
                        OnChange.CHANGELOG,
                        false)))
                .extracting(slice -> slice.file().path())
                .containsExactly("c", "d", "c", "d");
    }

    @Test
    void aPartitionColumnThatBecomesNullableUpdatesItsEmptyStrings() throws IOException {
        create("string");
        String nullable = TestTable.metadata("first-table", "p:string");
        table.writeIds("c", 0, 4);
        table.commit(
                nullable.replace("string\\',\\'nullable\\':true", "string\\',\\'nullable\\':false"),
                add("c", "'partitionValues':{'p':''}"));
        assertThat(Scans.rows(folder, 2)).contains(List.of(0L, ""));
        table.commit(nullable);

        assertChangelogEqualsSnapshot().hasSize(9);
        assertThat(Scans.rows(folder, 3)).contains(Arrays.asList(0L, null));
    }

    /** Planning takes 16 files in its first step. The checkpoint changes the order in which a replay finds them. */
    @Test
    void aRestoreInTheMiddleOfAnOddCommitGoesOnWithTheSameFiles() throws IOException {
        create("string");
        List<String> adds = new ArrayList<>();
        for (int file = 0; file < 40; file++) {
            adds.add(add("f" + file, FIRST));
        }
        table.commit(adds.toArray(String[]::new));
        adds.add(remove("never-added", FIRST));
        table.commit(adds.stream()
                .map(action -> action.replace(FIRST, "'partitionValues':{'p':'2'}"))
                .toArray(String[]::new));
        ScanSpec spec = Scans.stream(
                table.open(), new ScanStart.AtCommit(3, null), ScanEnd.atVersion(3), OnChange.CHANGELOG, false);
        List<FileSlice> planned = new ArrayList<>();

        for (ScanPosition at = ScanPosition.start(spec); at.firstUnplannedVersion() <= 3; ) {
            try (ScanPlanner planner = new ScanPlanner(
                    spec, spec.snapshot(), ScanPlanner.identityOf(spec.snapshot()), JoinKeyFilter.ANY, at, 3)) {
                PlanningResult result = planner.next(false, true);
                result.files().forEach(file -> planned.add(file.slice()));
                at = result.position();
            }
            if (!Files.exists(Tables.logFile(folder, 2, "checkpoint.parquet"))) {
                KernelOracle.checkpoint(folder, 2);
            }
        }

        assertThat(planned).hasSize(80).isEqualTo(Scans.files(spec));
    }

    /** Only state of format 3 has such a position. */
    @Test
    void aCommitThatWasBegunFromChangeFilesIsFinishedFromThem() throws IOException {
        create("string");
        table.commit(
                        remove("a", FIRST),
                        moved(add("read", FIRST)).replace("'add'", "'cdc'"),
                        moved(add("unread", FIRST)).replace("'add'", "'cdc'"))
                .commit(remove("b", FIRST), moved(add("later", FIRST)).replace("'add'", "'cdc'"));
        ScanSpec spec = Scans.stream(
                table.open(), new ScanStart.AtCommit(0, null), ScanEnd.atVersion(3), OnChange.CHANGELOG, false);
        ScanPosition begun =
                new ScanPosition(2, false, new ListingProgress.InCommit(2), null, ChangeSource.CHANGE_FILES);
        List<String> paths = new ArrayList<>();

        try (ScanPlanner planner = new ScanPlanner(
                spec, spec.snapshot(), ScanPlanner.identityOf(spec.snapshot()), JoinKeyFilter.ANY, begun, 3)) {
            PlanningResult result;
            do {
                result = planner.next(false, true);
                result.files().forEach(file -> paths.add(file.slice().file().path()));
            } while (result.status().remaining() == PlanningStatus.Remaining.FILES);
        }

        assertThat(paths).containsExactly("unread", "b");
    }
}
