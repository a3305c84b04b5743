package io.flinkdelta.plan;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.log.Commit;
import io.flinkdelta.log.CommitFiles;
import io.flinkdelta.log.FileStatistics;
import io.flinkdelta.model.Action;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.ChangeFile;
import io.flinkdelta.model.DeletionVector;
import io.flinkdelta.model.RemoveFile;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Change;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The files that hold what a commit changed, in the commit's order. */
final class CommitListing implements Listing {
    private final Commit commit;
    private final Sources sources;
    private final CommitFiles files;
    private final long resumeAfter;

    /** Files that are read with one binding. */
    record Group(BoundVersion version, FileJudge judge) {}

    /**
     * Which actions are read: each is null if its kind is not.
     *
     * @param removed how to complete the removes; set if those are read
     * @param repeatsRows whether a file whose deletion vector changes gives all its live rows, and not just the new ones
     */
    record Sources(
            @Nullable Group adds,
            @Nullable Group removes,
            @Nullable RemovedFiles removed,
            @Nullable Group changeFiles,
            boolean repeatsRows) {
        static final Sources NONE = new Sources(null, null, null, null, false);
    }

    /** Takes how many of the commit's actions have been planned before. */
    CommitListing(Commit commit, Sources sources, long resumeAfter) throws IOException {
        this.commit = commit;
        this.sources = sources;
        this.resumeAfter = resumeAfter;
        files = commit.files(
                sources.adds() == null ? List.of() : sources.adds().judge().statisticsColumns());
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
        } else if (action instanceof ChangeFile change && sources.changeFiles() != null) {
            return withoutStatistics(sources.changeFiles(), change.file(), Change.RECORDED, null, null);
        }
        return Entry.NOTHING;
    }

    private Entry ofAdd(Group group, AddFile add) throws IOException {
        Commit.Counterpart remove = commit.removeOf(add);
        DeletionVector within = null;
        if (remove != null) {
            if (isSame(remove.vector(), add.deletionVector()) || (remove.vector() == null && !sources.repeatsRows())) {
                return Entry.NOTHING;
            }
            within = sources.repeatsRows() ? null : remove.vector();
        }
        // Statistics hold for the live rows, and a row that comes back is one of those.
        FileJudge.Candidate candidate = new FileJudge.Candidate(add, Change.INSERT, add.deletionVector(), within);
        return group.judge().judge(group.version(), candidate, files::statistics);
    }

    private Entry ofRemove(Group group, RemoveFile remove) throws IOException {
        Commit.Counterpart add = commit.addOf(remove);
        if (add != null && (add.vector() == null || isSame(add.vector(), remove.deletionVector()))) {
            return Entry.NOTHING;
        }
        AddFile file = requireNonNull(sources.removed()).complete(remove);
        return file == null
                ? Entry.NOTHING
                : withoutStatistics(
                        group, file, Change.DELETE, remove.deletionVector(), add == null ? null : add.vector());
    }

    /** The log does not say when such a file was written, so it gets the commit's time. */
    static Entry withoutStatistics(
            Group group, AddFile file, Change change, @Nullable DeletionVector without, @Nullable DeletionVector within)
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
                FileStatistics.unknown(group.judge().statisticsColumns().size());
        return group.judge()
                .judge(group.version(), new FileJudge.Candidate(dated, change, without, within), () -> unknown);
    }

    static boolean isSame(@Nullable DeletionVector one, @Nullable DeletionVector other) {
        return Objects.equals(one == null ? null : one.uniqueId(), other == null ? null : other.uniqueId());
    }

    @Override
    public Progress progress() {
        return new Progress.InCommit(Math.max(resumeAfter, files.position()));
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
