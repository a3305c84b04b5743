package io.flinkdelta.delta.log.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.tail.CommitClock;
import io.flinkdelta.delta.log.tail.LogTail;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.delta.table.TableIdentity;
import io.flinkdelta.testing.LocalJob;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** File times that tie or go back, as on stores that keep whole seconds and in copies of a table. */
class CommitTimesTest {
    private static final long[] FILE_TIMES = {1000, 5000, 5000, 5000, 3000, 9000};
    private static final long[] COMMIT_TIMES = {1000, 5000, 5001, 5002, 5003, 9000};

    @TempDir
    Path folder;

    private TestTable table;

    @BeforeEach
    void writeTable() throws IOException {
        table = TestTable.create(folder);
        for (int version = 0; version < FILE_TIMES.length; version++) {
            if (version > 0) {
                table.commit(table.addIds("f" + version, version, version + 1));
            }
            Files.setLastModifiedTime(
                    Tables.logFile(folder, version, "json"), FileTime.fromMillis(FILE_TIMES[version]));
        }
    }

    @Test
    void eachVersionHasATimeOfItsOwn() throws IOException {
        DeltaLog log = new DeltaLog(table.open());
        CommitTimes times = log.times(log.snapshot(5));

        for (int version = 0; version < COMMIT_TIMES.length; version++) {
            Instant time = Instant.ofEpochMilli(COMMIT_TIMES[version]);
            assertThat(times.of(version)).isEqualTo(time);
            assertThat(times.lastAtOrBefore(time)).isEqualTo(version);
            assertThat(times.firstAtOrAfter(time)).isEqualTo(version);
        }
        assertThat(times.lastAtOrBefore(Instant.ofEpochMilli(4000))).isZero();
        assertThat(times.firstAtOrAfter(Instant.ofEpochMilli(5004))).isEqualTo(5);
    }

    /** These times are after every commit at planning, so the running stream has to resolve them. */
    @Test
    void aStreamGoesByTheSameTimes() throws IOException {
        ScanSpec spec = Scans.stream(
                table.open(), new ScanStart.AtCommit(2, 5002L), ScanEnd.atTime(5003), OnChange.FAIL, false);

        assertThat(new LocalJob(spec, Struct.of(Field.of("id", TypeKind.LONG)))
                        .resume(Assertions::fail)
                        .committed())
                .extracting(LocalJob.Emitted::version)
                .containsExactly(3L, 4L);
    }

    @Test
    void aCommitThatComesAfterTheListingFollowsItsPredecessor() throws IOException {
        CommitClock clock = new CommitClock(table.open());
        LogTail tail = new LogTail(table.open(), new TableIdentity(5, "first-table"), 0, Long.MAX_VALUE);
        assertThat(clock.timeOf(tail.read(5))).isEqualTo(9000);

        table.commit(TestTable.add("late"));
        Files.setLastModifiedTime(Tables.logFile(folder, 6, "json"), FileTime.fromMillis(8000));
        tail.poll();

        assertThat(clock.timeOf(tail.read(6))).isEqualTo(9001);
    }
}
