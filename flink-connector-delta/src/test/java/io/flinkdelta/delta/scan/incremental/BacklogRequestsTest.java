package io.flinkdelta.delta.scan.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.delta.scan.PlanningResult;
import io.flinkdelta.delta.scan.PlanningStatus;
import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.delta.table.TableIdentity;
import io.flinkdelta.testing.EventTable;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lists the requests with which a stream plans the commits of a remote table. */
class BacklogRequestsTest {
    private static final int COMMITS = 300;

    @TempDir
    Path folder;

    private TestTable table;

    @BeforeEach
    void commitBacklog() throws IOException {
        table = new EventTable(folder).table();
        for (int version = 1; version <= COMMITS; version++) {
            table.commit(TestTable.add("f" + version));
        }
    }

    /** The table's metadata is that of version 0, so finding it reads no other commit. */
    private ScanPlanner planner(OnChange onChange, boolean hasEventTime) throws IOException {
        ScanSpec spec = Scans.stream(
                RecordingFileSystem.watch(folder),
                new ScanStart.AtCommit(1, null),
                ScanEnd.NEVER,
                onChange,
                hasEventTime);
        RecordingFileSystem.watch(folder);
        return new ScanPlanner(
                spec,
                spec.snapshot(),
                new TableIdentity(0, spec.snapshot().tableId()),
                JoinKeyFilter.ANY,
                ScanPosition.start(spec),
                Long.MAX_VALUE);
    }

    private static int catchUp(ScanPlanner planner) throws IOException {
        int files = 0;
        PlanningResult result;
        do {
            result = planner.next(false, true);
            files += result.files().size();
        } while (result.status().remaining() == PlanningStatus.Remaining.FILES);
        return files;
    }

    @ParameterizedTest
    @CsvSource({"FAIL, false", "FAIL, true", "CHANGELOG, true"})
    void eachCommitOfABacklogTakesOneRequest(OnChange onChange, boolean hasEventTime) throws IOException {
        try (ScanPlanner planner = planner(onChange, hasEventTime)) {
            assertThat(catchUp(planner)).isEqualTo(COMMITS);
        }

        assertThat(RecordingFileSystem.operations().stream()
                        .filter(operation -> operation.matches("\\w+ ([1-9]\\d?|[12]\\d\\d)\\.json")))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(1, COMMITS)
                        .mapToObj(version -> "open " + version + ".json")
                        .toList());
    }

    @Test
    void theFirstFilesDoNotWaitForTheBacklogsEventTimes() throws IOException {
        try (ScanPlanner planner = planner(OnChange.FAIL, true)) {
            PlanningResult first = planner.next(false, true);

            assertThat(first.files()).isNotEmpty();
            assertThat(first.status().minEventTime()).isEqualTo(EventTimeSpec.UNKNOWN);
            assertThat(RecordingFileSystem.operations()).doesNotContain("open 100.json");
        }
    }

    @Test
    void aPollAsksForEachNewCommitOnceAndAnIdleOneMakesTwoRequests() throws IOException {
        try (ScanPlanner planner = planner(OnChange.FAIL, false)) {
            catchUp(planner);
            for (int file = 0; file < 5; file++) {
                table.commit(TestTable.add("new" + file));
            }
            RecordingFileSystem.watch(folder);

            assertThat(planner.next(true, true).files()).hasSize(5);
            assertThat(RecordingFileSystem.operations()).doesNotHaveDuplicates();

            planner.next(true, true);
            RecordingFileSystem.watch(folder);
            planner.next(true, true);
            assertThat(RecordingFileSystem.operations()).containsExactly("stat 306.json", "stat 305.json");
        }
    }

    /** The commit was listed, and may have been requested, before log cleanup or a writer changed it. */
    @Test
    void aListedCommitThatIsGoneIsAGap() throws IOException {
        try (ScanPlanner planner = planner(OnChange.FAIL, false)) {
            planner.next(false, true);
            Files.delete(Tables.logFile(folder, 200, "json"));
            PlanningResult result;
            do {
                result = planner.next(false, true);
            } while (result.failure() == null && result.status().remaining() == PlanningStatus.Remaining.FILES);

            assertThat(result.position().nextCommit()).isEqualTo(200);
            assertThat(result.failure()).hasMessageContaining("version 200, which is missing, so the log has a gap");
        }
    }
}
