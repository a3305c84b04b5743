package io.flinkdelta.delta.scan.incremental;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddCdcFile;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.log.stats.FileStatistics;
import io.flinkdelta.delta.log.tail.Commit;
import io.flinkdelta.delta.log.tail.CommitActionReader;
import io.flinkdelta.delta.scan.plan.FileListing;
import io.flinkdelta.delta.scan.plan.FileScanPlanner;
import io.flinkdelta.delta.scan.plan.ListingProgress;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the files that hold a commit's changes, in the order of its actions. */
final class CommitListing implements FileListing {
    private final Commit commit;
    private final Sources sources;
    private final CommitActionReader files;
    private final long resumeAfter;

    /** Files that are read with one binding. */
    record FileGroup(VersionBinding version, FileScanPlanner filePlanner) {}

    /**
     * Says which kinds of action are read. A group is null if its kind is not read.
     *
     * @param removed fills in the missing fields of removes. It is set if removes are read
     * @param repeatsRows whether a file with a changed deletion vector gives all its live rows, rather than only the
     *     restored ones
     */
    record Sources(
            @Nullable FileGroup adds,
            @Nullable FileGroup removes,
            @Nullable RemoveActionResolver removed,
            @Nullable FileGroup changeFiles,
            boolean repeatsRows) {
        static final Sources NONE = new Sources(null, null, null, null, false);
    }

    /** {@code resumeAfter} is the number of actions that were planned before a restore. */
    CommitListing(Commit commit, Sources sources, long resumeAfter) throws IOException {
        this.commit = commit;
        this.sources = sources;
        this.resumeAfter = resumeAfter;
        files = commit.files(
                sources.adds() == null
                        ? List.of()
                        : sources.adds().filePlanner().statisticsColumns());
    }

    @Override
    public @Nullable Entry next() throws IOException {
        Action action = sources.equals(Sources.NONE) ? null : files.next();
        if (action == null) {
            return null;
        } else if (files.position() <= resumeAfter) {
            return Entry.NOTHING;
        } else if (action instanceof AddFile add && sources.adds() != null) {
            return ofAdd(sources.adds(), add);
        } else if (action instanceof RemoveFile remove && sources.removes() != null) {
            return ofRemove(sources.removes(), remove);
        } else if (action instanceof AddCdcFile change && sources.changeFiles() != null) {
            return withoutStatistics(sources.changeFiles(), change.file(), FileChange.RECORDED, null, null);
        }
        return Entry.NOTHING;
    }

    private Entry ofAdd(FileGroup group, AddFile add) throws IOException {
        Commit.PairedAction remove = commit.removeOf(add);
        DeletionVector within = null;
        if (remove != null) {
            if (DeletionVector.isSame(remove.vector(), add.deletionVector())
                    || (remove.vector() == null && !sources.repeatsRows())) {
                return Entry.NOTHING;
            }
            within = sources.repeatsRows() ? null : remove.vector();
        }
        // The statistics cover the file's live rows, which include the restored rows.
        FileScanPlanner.Candidate candidate =
                new FileScanPlanner.Candidate(add, FileChange.INSERT, add.deletionVector(), within);
        return group.filePlanner().plan(group.version(), candidate, files::statistics);
    }

    private Entry ofRemove(FileGroup group, RemoveFile remove) throws IOException {
        Commit.PairedAction add = commit.addOf(remove);
        if (add != null && (add.vector() == null || DeletionVector.isSame(add.vector(), remove.deletionVector()))) {
            return Entry.NOTHING;
        }
        AddFile file = requireNonNull(sources.removed()).complete(remove);
        return file == null
                ? Entry.NOTHING
                : withoutStatistics(
                        group, file, FileChange.DELETE, remove.deletionVector(), add == null ? null : add.vector());
    }

    /**
     * Plans a removed file or a change file. The log has no modification time for those, so they get the commit's time.
     */
    static Entry withoutStatistics(
            FileGroup group,
            AddFile file,
            FileChange change,
            @Nullable DeletionVector without,
            @Nullable DeletionVector within)
            throws IOException {
        AddFile dated = new AddFile(
                file.path(),
                file.partitionValues(),
                file.size(),
                requireNonNull(group.version().commitTime()),
                without,
                file.baseRowId(),
                file.defaultRowCommitVersion(),
                true);
        FileStatistics unknown =
                FileStatistics.unknown(group.filePlanner().statisticsColumns().size());
        return group.filePlanner()
                .plan(group.version(), new FileScanPlanner.Candidate(dated, change, without, within), () -> unknown);
    }

    @Override
    public ListingProgress progress() {
        return new ListingProgress.InCommit(Math.max(resumeAfter, files.position()));
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
