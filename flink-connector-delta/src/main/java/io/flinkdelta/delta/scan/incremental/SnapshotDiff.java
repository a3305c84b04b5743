package io.flinkdelta.delta.scan.incremental;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.log.tail.Commit;
import io.flinkdelta.delta.scan.plan.FileListing;
import io.flinkdelta.delta.scan.plan.ListingProgress;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files that differ between the snapshots before and after a commit. That takes two log replays, so it is
 * used only if the commit's actions do not describe its changes: a writer got them wrong, or a new schema changes the
 * values of existing files.
 *
 * <p>All rows of such a file are retracted and inserted again. The changelog's operator then cancels the unchanged
 * rows.
 */
final class SnapshotDiff {
    private final DeltaTable table;
    private final Commit commit;
    private final SnapshotSide before;
    private final SnapshotSide after;
    private final boolean hasOtherColumns;
    private final Set<String> namedPaths = new HashSet<>();

    /** One of the two snapshots, and how its files are read. */
    record SnapshotSide(String tableId, CommitListing.FileGroup group) {
        List<Constant> partitionOf(AddFile file) {
            return group.filePlanner().partitionOf(file, group.version().version());
        }
    }

    /** Two files with equal keys give the same rows, unless the columns have changed. */
    private record Key(String path, String vector, List<Constant> partition) {}

    private record Changed(SnapshotSide side, AddFile file, FileChange change) {}

    SnapshotDiff(DeltaTable table, Commit commit, SnapshotSide before, SnapshotSide after) {
        this.table = table;
        this.commit = commit;
        this.before = before;
        this.after = after;
        hasOtherColumns = readsOtherColumns(
                before.group().filePlanner().binding(),
                after.group().filePlanner().binding());
    }

    /** Whether a file can give other rows with one binding than with the other. */
    static boolean changesValues(ColumnBinding one, ColumnBinding other) {
        return readsOtherColumns(one, other) || !one.partitionColumns().equals(other.partitionColumns());
    }

    private static boolean readsOtherColumns(ColumnBinding one, ColumnBinding other) {
        return !one.outputIdentities().equals(other.outputIdentities());
    }

    /**
     * {@code resumeAfter} is the number of files that were planned before a restore. The order of the files does not
     * depend on the log's checkpoints.
     */
    FileListing list(long resumeAfter) throws IOException {
        commit.forEachFileAction(action -> namedPaths.add(table.root()
                .canonicalLogPath(action instanceof RemoveFile remove ? remove.path() : ((AddFile) action).path())));
        Map<Key, AddFile> removed = candidates(before, commit.version() - 1);
        Map<Key, AddFile> added = candidates(after, commit.version());

        List<Changed> files = new ArrayList<>();
        unmatched(removed, added).forEach(file -> files.add(new Changed(before, file, FileChange.DELETE)));
        unmatched(added, removed).forEach(file -> files.add(new Changed(after, file, FileChange.INSERT)));
        return new ChangedFiles(files, Math.toIntExact(resumeAfter));
    }

    /** The live files of a version that the commit names, or whose values it changes. */
    private Map<Key, AddFile> candidates(SnapshotSide side, long version) throws IOException {
        Map<Key, AddFile> found = new HashMap<>();
        if (version < 0) {
            return found;
        }
        try (LiveFiles files = LiveFiles.of(table, version, side.tableId(), true, null)) {
            for (AddFile file = files.next(); file != null; file = files.next()) {
                String path = table.root().canonicalLogPath(file.path());
                if (hasOtherColumns
                        || namedPaths.contains(path)
                        || !before.partitionOf(file).equals(after.partitionOf(file))) {
                    String vector = file.deletionVector() == null
                            ? ""
                            : file.deletionVector().uniqueId();
                    found.put(new Key(path, vector, side.partitionOf(file)), file);
                }
            }
        }
        return found;
    }

    private List<AddFile> unmatched(Map<Key, AddFile> files, Map<Key, AddFile> others) {
        return files.entrySet().stream()
                .filter(file -> hasOtherColumns || !others.containsKey(file.getKey()))
                .sorted(Map.Entry.comparingByKey(Comparator.comparing(Key::path).thenComparing(Key::vector)))
                .map(Map.Entry::getValue)
                .toList();
    }

    private static final class ChangedFiles implements FileListing {
        private final List<Changed> files;
        private int planned;

        ChangedFiles(List<Changed> files, int planned) {
            this.files = files;
            this.planned = planned;
        }

        @Override
        public @Nullable Entry next() throws IOException {
            if (planned >= files.size()) {
                return null;
            }
            Changed next = files.get(planned++);
            return CommitListing.withoutStatistics(
                    next.side().group(), next.file(), next.change(), next.file().deletionVector(), null);
        }

        @Override
        public ListingProgress progress() {
            return new ListingProgress.InCommit(planned);
        }

        @Override
        public void close() {}
    }
}
