package io.flinkdelta.plan;

import io.flinkdelta.log.Commit;
import io.flinkdelta.log.History;
import io.flinkdelta.log.LogTail;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.RemoveFile;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Course;
import io.flinkdelta.split.OnChange;
import io.flinkdelta.split.ScanSpec;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the commits in order, and decides for each what is read of it, as {@code scan.on-change} says and with
 * the schema of its time. Owned by one thread at a time.
 */
final class CommitWalk {
    private static final String CHANGE_DATA_FEED = "delta.enableChangeDataFeed";

    private final ScanSpec spec;
    private final Course course;
    private final Skippers skippers;
    private final LogTail tail;
    private final Rebinder rebinder;

    private History history;
    private long next;
    private @Nullable Long notBefore;

    /** The judges of the schema that was last bound. */
    private @Nullable Judges judges;

    private record Judges(Snapshot snapshot, FileJudge ofDataFiles, FileJudge ofChangeFiles) {}

    /**
     * A commit, and what is read of it.
     *
     * @param isSkipped whether it is passed over although it changes rows
     */
    record Visit(Commit commit, CommitListing.Sources sources, boolean isSkipped) {
        Listing list(long resumeAfter) throws IOException {
            return new CommitListing(commit, sources, resumeAfter);
        }
    }

    CommitWalk(ScanSpec spec, Course course, Skippers skippers, LogTail tail, Position from) throws IOException {
        this.spec = spec;
        this.course = course;
        this.skippers = skippers;
        this.tail = tail;
        rebinder = new Rebinder(spec, course.declaration());
        next = from.nextCommit();
        notBefore = from.notBefore();
        history = tail.historyBefore(next);
    }

    /** The version that {@link #visit} goes to. */
    long nextVersion() {
        return next;
    }

    @Nullable Long notBefore() {
        return notBefore;
    }

    /** Reads the next commit. Returns null if it is past the ending time, and fails if the stream cannot go on. */
    @Nullable Visit visit() throws IOException {
        Commit commit = tail.read(next);
        // The commit's own protocol is not asked yet: one that is past the end may be unreadable.
        if (commit.time(true) > course.end().time()) {
            return null;
        }
        History before = history;
        history = before.after(commit);
        next++;
        long time = commit.time(history.hasInCommitTimestamps());
        if (notBefore != null && time < notBefore) {
            return new Visit(commit, CommitListing.Sources.NONE, false);
        }
        notBefore = null;
        if (commit.version() > spec.snapshot().version()) {
            // A schema that no longer fits ends the stream here, and not at the next row.
            judgesOf(history, commit.version());
        }
        return course.onChange().readsDeletes() ? ofChanges(commit, before, time) : ofAppends(commit, before, time);
    }

    private Visit ofAppends(Commit commit, History before, long time) throws IOException {
        Visit nothing = new Visit(commit, CommitListing.Sources.NONE, false);
        if (commit.info().isIdleMerge() && commit.removesData()) {
            return nothing;
        }
        OnChange mode = course.onChange();
        Effect effect = mode == OnChange.RE_EMIT ? Effect.APPENDS : effectOf(commit, before);
        if (effect == Effect.APPENDS) {
            return commit.addsData()
                    ? new Visit(
                            commit,
                            new CommitListing.Sources(
                                    group(history, commit, time), null, null, null, mode == OnChange.RE_EMIT),
                            false)
                    : nothing;
        } else if (mode == OnChange.SKIP_COMMIT || (mode == OnChange.IGNORE_DELETES && effect == Effect.DELETES)) {
            return new Visit(commit, CommitListing.Sources.NONE, true);
        }
        throw error(("Version %d %s rows that the query reads, but 'scan.on-change' is '%s'. Set it to 'changelog' to"
                        + " retract them, or restore the job with %s'skip-commit' to pass over such commits, or with"
                        + " 're-emit' to read their files again.")
                .formatted(
                        commit.version(),
                        effect == Effect.DELETES ? "deletes" : "updates or rewrites",
                        mode.key(),
                        effect == Effect.DELETES ? "'ignore-deletes' or " : ""));
    }

    private Effect effectOf(Commit commit, History before) throws IOException {
        if (!commit.removesData()) {
            return Effect.APPENDS;
        }
        long version = commit.version();
        // With a new schema, the removed files may be partitioned in a way that the query cannot even be bound to.
        FileJudge judge = judgesOf(history, version).ofDataFiles();
        if (!judge.filtersPartitions()
                || !before.isExact()
                || !isPartitionedAlike(before.snapshot(), history.snapshot())) {
            return Effect.of(commit, file -> true);
        }
        RemovedFiles removed = new RemovedFiles(spec.table(), before.tableId(), commit, judge.binding());
        return Effect.of(commit, action -> {
            AddFile file = action instanceof RemoveFile remove ? removed.complete(remove) : (AddFile) action;
            return file != null && judge.readsPartitionOf(file, version);
        });
    }

    private static boolean isPartitionedAlike(Snapshot one, Snapshot other) {
        return one.partitionColumns().equals(other.partitionColumns());
    }

    private Visit ofChanges(Commit commit, History before, long time) {
        boolean isFeed = course.onChange() == OnChange.CHANGE_FEED;
        if (isFeed) {
            checkFeed(commit.version());
        }
        CommitListing.Sources sources;
        // Change files have no row ids. A changelog does not need them, as it finds the copied rows itself.
        if (commit.hasChangeFiles()
                && !RemovedFiles.readsRowTracking(spec.snapshot().binding())) {
            FileJudge judge = judgesOf(history, commit.version()).ofChangeFiles();
            sources = new CommitListing.Sources(null, null, null, group(judge, commit, time), false);
        } else if (isFeed && commit.info().isIdleMerge()) {
            sources = CommitListing.Sources.NONE;
        } else {
            CommitListing.Group removes = commit.removesData() ? removesOf(commit, before, time) : null;
            sources = new CommitListing.Sources(
                    commit.addsData() ? group(history, commit, time) : null,
                    removes,
                    removes == null
                            ? null
                            : new RemovedFiles(
                                    spec.table(),
                                    before.tableId(),
                                    commit,
                                    removes.judge().binding()),
                    null,
                    false);
        }
        return new Visit(commit, sources, false);
    }

    private void checkFeed(long version) {
        if (!history.isExact()) {
            throw error(("Log cleanup has removed what would tell whether version %d had a change data feed. Start at a"
                            + " later version, or set 'scan.on-change' to 'changelog'.")
                    .formatted(version));
        } else if (!history.isEnabled(CHANGE_DATA_FEED)) {
            throw error(("In version %d the change data feed is off (%s), but 'scan.on-change' is 'change-feed'. Read"
                            + " versions that have it, or set the option to 'changelog', which needs no feed.")
                    .formatted(version, CHANGE_DATA_FEED));
        }
    }

    /** Removed files have the schema and the partitions of the version before. */
    private CommitListing.Group removesOf(Commit commit, History before, long time) {
        if (!before.isExact() && history.isExact()) {
            throw error(("Version %d replaces the table's schema and files, and log cleanup has removed the schema"
                            + " that its removed files have. Start at a later version.")
                    .formatted(commit.version()));
        }
        History owner = commit.changesTable() ? before : history;
        return group(
                judgesOf(owner, commit.changesTable() ? commit.version() - 1 : commit.version())
                        .ofDataFiles(),
                commit,
                time);
    }

    private CommitListing.Group group(History table, Commit commit, long time) {
        return group(judgesOf(table, commit.version()).ofDataFiles(), commit, time);
    }

    private CommitListing.Group group(FileJudge judge, Commit commit, long time) {
        return new CommitListing.Group(
                new BoundVersion(history.tableId(), commit.version(), time, judge.binding()), judge);
    }

    @SuppressWarnings("ReferenceEquality") // A history keeps one object for as long as its schema lasts.
    private Judges judgesOf(History table, long version) {
        Snapshot snapshot = table.snapshot();
        if (judges == null || judges.snapshot() != snapshot) {
            Binding binding = rebinder.bind(snapshot, version);
            judges = new Judges(
                    snapshot,
                    new FileJudge(spec, binding, skippers, JoinKeys.ANY),
                    new FileJudge(spec, binding.forChangeFiles(), skippers, JoinKeys.ANY));
        }
        return judges;
    }

    private DeltaReadException error(String problem) {
        return new DeltaReadException(spec.table().toString(), problem);
    }
}
