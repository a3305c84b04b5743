package io.flinkdelta.plan;

import io.flinkdelta.log.Commit;
import io.flinkdelta.log.CommitClock;
import io.flinkdelta.log.History;
import io.flinkdelta.log.LiveFileIndex;
import io.flinkdelta.log.LogTail;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.RemoveFile;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Course;
import io.flinkdelta.split.End;
import io.flinkdelta.split.OnChange;
import io.flinkdelta.split.ScanSpec;
import java.io.IOException;
import java.util.Objects;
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

    /** It is null if the commits are not a changelog's, or are only looked at. */
    private final @Nullable CommitChecker checker;

    /** It is null if no time decides anything, since exact times take a listing of the whole log. */
    private final @Nullable CommitClock clock;

    /** The source of a commit that was begun before a restore. */
    private @Nullable ChangeSource resumedSource;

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
    record Visit(long version, ChangeSource source, Lister lister, boolean isSkipped) {
        static Visit of(Commit commit, CommitListing.Sources sources) {
            ChangeSource source = sources.changeFiles() != null ? ChangeSource.CHANGE_FILES : ChangeSource.ACTIONS;
            return new Visit(
                    commit.version(), source, resumeAfter -> new CommitListing(commit, sources, resumeAfter), false);
        }

        Visit skipped() {
            return new Visit(version, source, lister, true);
        }

        Listing list(long resumeAfter) throws IOException {
            return lister.list(resumeAfter);
        }
    }

    interface Lister {
        Listing list(long resumeAfter) throws IOException;
    }

    CommitWalk(
            ScanSpec spec,
            Course course,
            Skippers skippers,
            LogTail tail,
            Position from,
            @Nullable CommitChecker checker)
            throws IOException {
        this.spec = spec;
        this.course = course;
        this.skippers = skippers;
        this.tail = tail;
        this.checker = checker;
        rebinder = new Rebinder(spec, course.declaration());
        next = from.nextCommit();
        notBefore = from.notBefore();
        resumedSource = from.isSnapshot() || from.isAtRest() ? null : from.source();
        boolean needsTimes = notBefore != null
                || course.end().time() != End.NEVER.time()
                || spec.snapshot().commitTime() != null;
        clock = needsTimes ? new CommitClock(spec.table()) : null;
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
        if (timeOf(commit, true) > course.end().time()) {
            return null;
        }
        History before = history;
        history = before.after(commit);
        next++;
        long time = timeOf(commit, history.hasInCommitTimestamps());
        if (notBefore != null && time < notBefore) {
            return Visit.of(commit, CommitListing.Sources.NONE);
        }
        notBefore = null;
        if (commit.version() > spec.snapshot().version()) {
            // A schema that no longer fits ends the stream here, and not at the next row.
            judgesOf(history, commit.version());
        }
        return switch (course.onChange()) {
            case CHANGELOG -> ofChangelog(commit, before, time);
            case CHANGE_FEED -> ofFeed(commit, before, time);
            case FAIL, IGNORE_DELETES, SKIP_COMMIT, RE_EMIT -> ofAppends(commit, before, time);
        };
    }

    /** In epoch milliseconds. A commit has an in-commit timestamp only where the table uses those. */
    private long timeOf(Commit commit, boolean hasInCommitTimestamps) throws IOException {
        Long stamp = hasInCommitTimestamps ? commit.info().inCommitTimestamp() : null;
        if (stamp != null) {
            return stamp;
        }
        return clock != null ? clock.timeOf(commit) : commit.fileTime();
    }

    private Visit ofAppends(Commit commit, History before, long time) throws IOException {
        Visit nothing = Visit.of(commit, CommitListing.Sources.NONE);
        if (commit.info().isIdleMerge() && commit.removesData()) {
            return nothing;
        }
        OnChange mode = course.onChange();
        Effect effect = mode == OnChange.RE_EMIT ? Effect.APPENDS : effectOf(commit, before);
        if (effect == Effect.APPENDS) {
            return commit.addsData()
                    ? Visit.of(
                            commit,
                            new CommitListing.Sources(
                                    group(history, commit, time), null, null, null, mode == OnChange.RE_EMIT))
                    : nothing;
        } else if (mode == OnChange.SKIP_COMMIT || (mode == OnChange.IGNORE_DELETES && effect == Effect.DELETES)) {
            return nothing.skipped();
        }
        throw error(("Version %d %s rows that the query reads, but 'scan.on-change' is '%s'. Set it to 'changelog' to"
                        + " retract them, or restore the job with %s'skip-commit' to pass over such commits, or with"
                        + " 're-emit' to read their files again.")
                .formatted(
                        commit.version(),
                        effect == Effect.DELETES ? "deletes" : "updates or rewrites",
                        mode,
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

    /** A changelog does not choose change files, because nothing shows whether a writer has left rows out of them. */
    private Visit ofChangelog(Commit commit, History before, long time) throws IOException {
        LiveFileIndex.Outcome outcome = checker == null ? null : checker.check(commit, before);
        ChangeSource source = resumedSource;
        resumedSource = null;
        if (source == null) {
            boolean needsDiff = outcome != null
                    && (!outcome.isConsistent() || (outcome.keepsFiles() && changesValues(commit, before)));
            source = needsDiff ? ChangeSource.SNAPSHOTS : ChangeSource.ACTIONS;
        }
        return switch (source) {
            case ACTIONS -> ofActions(commit, before, time);
            case CHANGE_FILES ->
                hasUsableChangeFiles(commit) ? ofChangeFiles(commit, time) : ofActions(commit, before, time);
            case SNAPSHOTS -> ofSnapshots(commit, before, time);
        };
    }

    /** Whether the commit's schema gives other values to files that are already in the table. */
    private boolean changesValues(Commit commit, History before) throws IOException {
        if (!commit.changesTable()) {
            return false;
        }
        try {
            Binding earlier =
                    judgesOf(before, commit.version() - 1).ofDataFiles().binding();
            return SnapshotDiff.changesValues(
                    earlier, judgesOf(history, commit.version()).ofDataFiles().binding());
        } catch (DeltaReadException doesNotFit) {
            // No row is emitted with a schema that the query does not fit.
            return false;
        }
    }

    private Visit ofFeed(Commit commit, History before, long time) throws IOException {
        checkFeed(commit.version());
        if (hasUsableChangeFiles(commit)) {
            return ofChangeFiles(commit, time);
        }
        return commit.info().isIdleMerge()
                ? Visit.of(commit, CommitListing.Sources.NONE)
                : ofActions(commit, before, time);
    }

    /** Change files have no row ids. */
    private boolean hasUsableChangeFiles(Commit commit) {
        return commit.hasChangeFiles()
                && !RemovedFiles.readsRowTracking(spec.snapshot().binding());
    }

    private Visit ofChangeFiles(Commit commit, long time) throws IOException {
        FileJudge judge = judgesOf(history, commit.version()).ofChangeFiles();
        return Visit.of(commit, new CommitListing.Sources(null, null, null, group(judge, commit, time), false));
    }

    private Visit ofActions(Commit commit, History before, long time) throws IOException {
        CommitListing.Group removes = commit.removesData() ? removesOf(commit, before, time) : null;
        RemovedFiles removed = removes == null
                ? null
                : new RemovedFiles(
                        spec.table(), before.tableId(), commit, removes.judge().binding());
        CommitListing.Group adds = commit.addsData() ? group(history, commit, time) : null;
        return Visit.of(commit, new CommitListing.Sources(adds, removes, removed, null, false));
    }

    private Visit ofSnapshots(Commit commit, History before, long time) throws IOException {
        SnapshotDiff.Side earlier =
                commit.version() == 0 ? null : new SnapshotDiff.Side(before.tableId(), removesOf(commit, before, time));
        SnapshotDiff.Side later = new SnapshotDiff.Side(history.tableId(), group(history, commit, time));
        SnapshotDiff diff = new SnapshotDiff(spec.table(), commit, Objects.requireNonNullElse(earlier, later), later);
        return new Visit(commit.version(), ChangeSource.SNAPSHOTS, diff::list, false);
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
    private CommitListing.Group removesOf(Commit commit, History before, long time) throws IOException {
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

    private CommitListing.Group group(History table, Commit commit, long time) throws IOException {
        return group(judgesOf(table, commit.version()).ofDataFiles(), commit, time);
    }

    private CommitListing.Group group(FileJudge judge, Commit commit, long time) {
        return new CommitListing.Group(
                new BoundVersion(history.tableId(), commit.version(), time, judge.binding()), judge);
    }

    @SuppressWarnings("ReferenceEquality") // A history keeps one object for as long as its schema lasts.
    private Judges judgesOf(History table, long version) throws IOException {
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
        return spec.table().error(problem);
    }
}
