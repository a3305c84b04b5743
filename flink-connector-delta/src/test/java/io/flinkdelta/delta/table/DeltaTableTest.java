package io.flinkdelta.delta.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.InputFile;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.discovery.CommitHistory;
import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.scan.DeclaredSchema;
import io.flinkdelta.delta.scan.ScanBuilder;
import io.flinkdelta.delta.scan.ScanColumns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.table.CommitCatalog.RatifiedCommits;
import io.flinkdelta.flink.table.options.TableOptions;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.LocalJob;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Reads a table whose storage Flink does not know, and whose commits are not under their usual names. So any read that
 * bypasses the table's {@link FileIO} or {@link CommitSource} fails.
 */
class DeltaTableTest {
    private static final String NAME = "spark-changes-restore";

    @TempDir
    Path folder;

    /** The local files, under a scheme that has no file system. */
    private record PrivateFileIO() implements FileIO {
        private static Location local(Location location) {
            assertThat(location.storeName()).isEqualTo("private://bucket");
            return Location.of("file", null, location.path());
        }

        @Override
        public FileInfo status(Location file) throws IOException {
            return Tables.IO.status(local(file));
        }

        @Override
        public boolean isFolder(Location location) throws IOException {
            return Tables.IO.isFolder(local(location));
        }

        @Override
        public List<FileInfo> listFiles(Location folder, String after) throws IOException {
            return Tables.IO.listFiles(local(folder), after);
        }

        @Override
        public List<String> listFolders(Location folder) throws IOException {
            return Tables.IO.listFolders(local(folder));
        }

        @Override
        public InputStream openStream(Location file, long size) throws IOException {
            return Tables.IO.openStream(local(file), size);
        }

        @Override
        public InputFile openRanges(Location file, long size) {
            return Tables.IO.openRanges(local(file), size);
        }
    }

    /** A catalog whose answer never changes. */
    private record FixedCatalog(long newest, Map<Long, FileInfo> staged) implements CommitCatalog {
        @Override
        public RatifiedCommits ratifiedCommits() {
            return new RatifiedCommits(newest, staged);
        }
    }

    /** Moves every commit to a staged name, and serves those up to a version. */
    private DeltaTable staged(long newest) throws IOException {
        Tables.copy(NAME, folder);
        Path log = Files.createDirectory(folder.resolve("_delta_log/_staged_commits"))
                .getParent();
        Map<Long, FileInfo> commits = new HashMap<>();
        for (long version = 0; Files.exists(Tables.logFile(folder, version, "json")); version++) {
            String name =
                    "_staged_commits/%s.%s.json".formatted(LogFileNames.prefix(version), new UUID(version, version));
            Path file = Files.move(Tables.logFile(folder, version, "json"), log.resolve(name));
            commits.put(
                    version,
                    new FileInfo(
                            name,
                            Files.size(file),
                            Files.getLastModifiedTime(file).toMillis()));
        }
        assertThat(commits.keySet().removeIf(version -> version > newest))
                .as("later commits exist")
                .isTrue();
        return DeltaTable.atPath(Location.of("private", "bucket", folder.toString()), new PrivateFileIO())
                .managedBy(new FixedCatalog(newest, commits))
                .withChecksums(false);
    }

    private LocalJob run(DeltaTable table, Map<String, String> options) throws Exception {
        Map<String, String> typed = new HashMap<>(options);
        typed.put("path", "/unused");
        ScanBuilder builder = new ScanBuilder(
                table, TableOptions.parse(typed, List.of(), ZoneOffset.UTC).scan());
        Struct schema = builder.buildSnapshot().snapshot().schema();
        List<List<Integer>> all =
                IntStream.range(0, schema.fields().size()).mapToObj(List::of).toList();
        ScanSpec spec = builder.withSchema(new DeclaredSchema(Scans.rowType(schema), false), true)
                .buildScan(new ScanColumns(all, List.of(), List.of()), Scans.EVERY_ROW, null);
        return new LocalJob(InstantiationUtil.clone(spec), schema).resume(Assertions::fail);
    }

    @Test
    void aSnapshotIsTheCommitSourcesNewestVersion() throws Exception {
        assertThat(run(staged(3), Map.of("scan.mode", "bounded")).net())
                .isNotEmpty()
                .isEqualTo(KernelOracle.counts(Tables.named(NAME), 3));
    }

    @Test
    void aChangelogAddsUpToThatVersion() throws Exception {
        LocalJob job = run(
                staged(3),
                Map.of("scan.mode", "bounded", "scan.starting-timestamp", "2000-01-01", "scan.on-change", "changelog"));

        assertThat(job.committed()).anyMatch(LocalJob.Emitted::isRetraction);
        assertThat(job.net()).isEqualTo(KernelOracle.counts(Tables.named(NAME), 3));
    }

    /** A segment from restored state has no file names. */
    @Test
    void aRestoredReplayLooksItsCommitsUpAgain() throws IOException {
        DeltaTable table = staged(3);
        Snapshot snapshot = new DeltaLog(table).snapshot(3);

        try (LiveFiles restored = new LiveFiles(
                        table,
                        new LogSegment(3, null, List.of()),
                        snapshot.metadata().id(),
                        false,
                        null);
                LiveFiles fresh = LiveFiles.of(table, snapshot, false, null)) {
            assertThat(restored.next()).isNotNull().isEqualTo(fresh.next());
        }
    }

    @Test
    void theHistoryHasEachCommit() throws IOException {
        DeltaLog log = new DeltaLog(staged(3));
        CommitHistory history = log.history(log.snapshot(3));

        for (long version = 3; version >= 0; version--) {
            CommitHistory.Entry commit = history.next();
            assertThat(commit.version()).isEqualTo(version);
            assertThat(commit.fields()).containsKey("operation");
        }
        assertThat(history.next()).isNull();
    }
}
