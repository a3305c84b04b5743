package io.flinkdelta.delta.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.discovery.ReplayPosition;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.log.tail.LogTail;
import io.flinkdelta.delta.table.CommitCatalog.RatifiedCommits;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads Spark's table of 30 versions, with log checkpoints at 12, 16 and 24, as if a catalog managed it. */
class CatalogCommitsTest {
    private static final String NAME = "spark-history";

    @TempDir
    Path folder;

    private final FakeCatalog catalog = new FakeCatalog();
    private DeltaTable table;

    private static final class FakeCatalog implements CommitCatalog {
        private static final long serialVersionUID = 1L;

        final Map<Long, FileInfo> staged = new HashMap<>();
        Long newest = 29L;
        int requests;

        @Override
        public RatifiedCommits ratifiedCommits() {
            requests++;
            return new RatifiedCommits(newest, staged);
        }
    }

    @BeforeEach
    void copyTheTable() throws IOException {
        Tables.copy(NAME, folder);
        Files.createDirectory(folder.resolve("_delta_log/_staged_commits"));
        table = Tables.open(folder).managedBy(catalog);
    }

    private void unpublish(long first, long last) throws IOException {
        for (long version = first; version <= last; version++) {
            String name = "_staged_commits/" + LogFileNames.prefix(version) + ".x.json";
            Path file = Files.move(
                    Tables.logFile(folder, version, "json"),
                    folder.resolve("_delta_log").resolve(name));
            catalog.staged.put(version, new FileInfo(name, Files.size(file), version));
        }
    }

    /** Each commit gets another name and another time, and its staged file is gone. */
    private void publish() throws IOException {
        for (Map.Entry<Long, FileInfo> commit : catalog.staged.entrySet()) {
            Files.move(
                    folder.resolve("_delta_log").resolve(commit.getValue().name()),
                    Tables.logFile(folder, commit.getKey(), "json"));
        }
        catalog.staged.clear();
    }

    @Test
    void nothingAboveTheNewestVersionCounts() throws IOException {
        catalog.newest = 23L;

        assertThat(new DeltaLog(table).newestVersion()).isEqualTo(23);
        for (long version : List.of(24, 25)) {
            assertThat(catchThrowable(() -> new DeltaLog(table).snapshot(version)))
                    .hasMessageContaining("Version %d does not exist", version);
        }
    }

    @Test
    void theFolderDecidesWhileTheCatalogTracksNoVersion() throws IOException {
        catalog.newest = null;

        assertThat(new DeltaLog(table).newestVersion()).isEqualTo(29);
    }

    @Test
    void aLogThatEndsBeforeTheCatalogsVersionIsAnError() throws IOException {
        Files.delete(Tables.logFile(folder, 29, "json"));

        assertThat(catchThrowable(() -> new DeltaLog(table).newestVersion()))
                .hasMessageContaining("version 29 is published, but the log lacks its commit");
    }

    @Test
    void aPublishedFileDoesNotStandInForAStagedOneThatIsMissing() throws IOException {
        unpublish(29, 29);
        Files.move(
                folder.resolve("_delta_log").resolve(catalog.staged.get(29L).name()),
                Tables.logFile(folder, 29, "json"));

        assertThat(catchThrowable(() -> new DeltaLog(table.withChecksums(false)).snapshot(29)))
                .hasMessageContaining("_staged_commits")
                .hasMessageContaining("is missing");
    }

    /** The catalog may still name commits that a log checkpoint covers. */
    @Test
    void stagedCommitsBeforeTheLastCheckpointDoNotHideTheEarlierLog() throws IOException {
        unpublish(22, 29);
        DeltaLog log = new DeltaLog(table);

        assertThat(log.newestVersion()).isEqualTo(29);
        assertThat(log.oldestVersion()).isZero();
    }

    @Test
    void aReplayAndItsRestoreGoOnWhenTheirCommitsArePublished() throws IOException {
        List<String> expected = Scans.remainingPaths(
                LiveFiles.of(Tables.open(folder), new DeltaLog(Tables.open(folder)).snapshot(29), false, null));
        unpublish(25, 29);
        Snapshot snapshot = new DeltaLog(table).snapshot(29);
        LiveFiles running = LiveFiles.of(table, snapshot, false, null);
        assertThat(running.next().path()).isEqualTo(expected.get(0));
        LogSegment segment = running.segment();
        ReplayPosition position = running.position();

        publish();
        LiveFiles restored = new LiveFiles(
                Tables.open(folder).managedBy(catalog),
                new LogSegment(29, segment.checkpoint(), segment.compactions()),
                snapshot.metadata().id(),
                false,
                null);
        restored.skipTo(position);

        assertThat(Scans.remainingPaths(running))
                .isNotEmpty()
                .isEqualTo(expected.subList(1, expected.size()))
                .isEqualTo(Scans.remainingPaths(restored));
    }

    @Test
    void anIdlePollAsksTheCatalogOnceAndPublishingIsNoChange() throws IOException {
        unpublish(27, 29);
        LogTail tail = new LogTail(
                table,
                new TableIdentity(
                        29, new DeltaLog(table).snapshot(29).metadata().id()),
                0,
                Long.MAX_VALUE);
        publish();
        catalog.requests = 0;

        for (int poll = 0; poll < 3; poll++) {
            tail.poll();
            tail.verify();
        }

        assertThat(catalog.requests).isEqualTo(3);
        assertThat(tail.read(29).addsData()).isTrue();
    }
}
