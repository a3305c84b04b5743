package io.flinkdelta.delta.scan.incremental;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.log.tail.Commit;
import io.flinkdelta.delta.log.tail.CommitClock;
import io.flinkdelta.delta.log.tail.LiveFileIndex;
import io.flinkdelta.delta.log.tail.LogTail;
import io.flinkdelta.delta.log.tail.MetadataTracker;
import io.flinkdelta.delta.scan.bind.VersionBinder;
import io.flinkdelta.delta.scan.plan.ChangeSource;
import io.flinkdelta.delta.scan.plan.FileListing;
import io.flinkdelta.delta.scan.plan.FileScanPlanner;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.plan.ScanEvaluators;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.IncrementalScanSpec;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the commits in order, and decides for each what is read of it, as {@code scan.on-change} says and with
 * the schema of its time. Owned by one thread at a time.
 */
@Internal
public final class CommitIterator {
    private static final String CHANGE_DATA_FEED = "delta.enableChangeDataFeed";

    private final ScanSpec spec;
    private final IncrementalScanSpec incremental;
    private final ScanEvaluators evaluators;
    private final LogTail tail;
    private final VersionBinder rebinder;

    /** It is null if the commits are not a changelog's, or are only looked at. */
    private final @Nullable CommitValidator checker;

    /** It is null if no time decides anything, since exact times take a listing of the whole log. */
    private final @Nullable CommitClock clock;

    /** The source of a commit that was begun before a restore. */
    private @Nullable ChangeSource resumedSource;

    private MetadataTracker metadata;
    private long next;
    private @Nullable Long notBefore;

    /** The judges of the schema that was last bound. */
    private @Nullable FilePlanners planners;

    private record FilePlanners(Snapshot snapshot, FileScanPlanner ofDataFiles, FileScanPlanner ofChangeFiles) {}

    /**
     * A commit, and what is read of it.
     *
     * @param isSkipped whether it is passed over although it changes rows
     */
    public record CommitPlan(long version, ChangeSource source, ListingFactory listingFactory, boolean isSkipped) {
        static CommitPlan of(Commit commit, CommitListing.Sources sources) {
            ChangeSource source = sources.changeFiles() != null ? ChangeSource.CHANGE_FILES : ChangeSource.ACTIONS;
            return new CommitPlan(
                    commit.version(), source, resumeAfter -> new CommitListing(commit, sources, resumeAfter), false);
        }

        CommitPlan skipped() {
            return new CommitPlan(version, source, listingFactory, true);
        }

        public FileListing list(long resumeAfter) throws IOException {
            return listingFactory.list(resumeAfter);
        }
    }

    interface ListingFactory {
        FileListing list(long resumeAfter) throws IOException;
    }

    CommitIterator(
            ScanSpec spec,
            IncrementalScanSpec incremental,
            ScanEvaluators evaluators,
            LogTail tail,
            ScanPosition from,
            @Nullable CommitValidator checker)
            throws IOException {
        this.spec = spec;
        this.incremental = incremental;
        this.evaluators = evaluators;
        this.tail = tail;
        this.checker = checker;
        rebinder = new VersionBinder(spec, incremental.declaration());
        next = from.nextCommit();
        notBefore = from.notBefore();
        resumedSource = from.isSnapshot() || from.isBetweenCommits() ? null : from.source();
        boolean needsTimes = notBefore != null
                || incremental.end().time() != ScanEnd.NEVER.time()
                || spec.snapshot().commitTime() != null;
        clock = needsTimes ? new CommitClock(spec.table()) : null;
        metadata = tail.metadataBefore(next);
    }

    /** The version that {@link #visit} goes to. */
    long nextVersion() {
        return next;
    }

    @Nullable Long notBefore() {
        return notBefore;
    }

    /** Reads the next commit. Returns null if it is past the ending time, and fails if the stream cannot go on. */
    @Nullable CommitPlan planNext() throws IOException {
        Commit commit = tail.read(next);
        // The commit's own protocol is not asked yet: one that is past the end may be unreadable.
        if (timeOf(commit, true) > incremental.end().time()) {
            return null;
        }
        MetadataTracker before = metadata;
        metadata = before.after(commit);
        next++;
        long time = timeOf(commit, metadata.hasInCommitTimestamps());
        if (notBefore != null && time < notBefore) {
            return CommitPlan.of(commit, CommitListing.Sources.NONE);
        }
        notBefore = null;
        if (commit.version() > spec.snapshot().version()) {
            // A schema that no longer fits ends the stream here, and not at the next row.
            plannersFor(metadata, commit.version());
        }
        return switch (incremental.onChange()) {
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

    private CommitPlan ofAppends(Commit commit, MetadataTracker before, long time) throws IOException {
        CommitPlan nothing = CommitPlan.of(commit, CommitListing.Sources.NONE);
        if (commit.info().isNoOpMerge() && commit.removesData()) {
            return nothing;
        }
        OnChange mode = incremental.onChange();
        CommitChangeType changeType =
                mode == OnChange.RE_EMIT ? CommitChangeType.APPENDS : changeTypeOf(commit, before);
        if (changeType == CommitChangeType.APPENDS) {
            return commit.addsData()
                    ? CommitPlan.of(
                            commit,
                            new CommitListing.Sources(
                                    group(metadata, commit, time), null, null, null, mode == OnChange.RE_EMIT))
                    : nothing;
        } else if (mode == OnChange.SKIP_COMMIT
                || (mode == OnChange.IGNORE_DELETES && changeType == CommitChangeType.DELETES)) {
            return nothing.skipped();
        }
        throw error(("Version %d %s rows that the query reads, but 'scan.on-change' is '%s'. Set it to 'changelog' to"
                        + " retract them, or restore the job with %s'skip-commit' to pass over such commits, or with"
                        + " 're-emit' to read their files again.")
                .formatted(
                        commit.version(),
                        changeType == CommitChangeType.DELETES ? "deletes" : "updates or rewrites",
                        mode,
                        changeType == CommitChangeType.DELETES ? "'ignore-deletes' or " : ""));
    }

    private CommitChangeType changeTypeOf(Commit commit, MetadataTracker before) throws IOException {
        if (!commit.removesData()) {
            return CommitChangeType.APPENDS;
        }
        long version = commit.version();
        // With a new schema, the removed files may be partitioned in a way that the query cannot even be bound to.
        FileScanPlanner filePlanner = plannersFor(metadata, version).ofDataFiles();
        if (!filePlanner.filtersPartitions()
                || !before.isExact()
                || !isPartitionedAlike(before.snapshot(), metadata.snapshot())) {
            return CommitChangeType.of(commit, file -> true);
        }
        RemoveActionResolver removed =
                new RemoveActionResolver(spec.table(), before.tableId(), commit, filePlanner.binding());
        return CommitChangeType.of(commit, action -> {
            AddFile file = action instanceof RemoveFile remove ? removed.complete(remove) : (AddFile) action;
            return file != null && filePlanner.readsPartitionOf(file, version);
        });
    }

    private static boolean isPartitionedAlike(Snapshot one, Snapshot other) {
        return one.partitionColumns().equals(other.partitionColumns());
    }

    /** A changelog does not choose change files, because nothing shows whether a writer has left rows out of them. */
    private CommitPlan ofChangelog(Commit commit, MetadataTracker before, long time) throws IOException {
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
    private boolean changesValues(Commit commit, MetadataTracker before) throws IOException {
        if (!commit.changesMetadataOrProtocol()) {
            return false;
        }
        try {
            ColumnBinding earlier =
                    plannersFor(before, commit.version() - 1).ofDataFiles().binding();
            return SnapshotDiff.changesValues(
                    earlier,
                    plannersFor(metadata, commit.version()).ofDataFiles().binding());
        } catch (DeltaReadException doesNotFit) {
            // No row is emitted with a schema that the query does not fit.
            return false;
        }
    }

    private CommitPlan ofFeed(Commit commit, MetadataTracker before, long time) throws IOException {
        checkFeed(commit.version());
        if (hasUsableChangeFiles(commit)) {
            return ofChangeFiles(commit, time);
        }
        return commit.info().isNoOpMerge()
                ? CommitPlan.of(commit, CommitListing.Sources.NONE)
                : ofActions(commit, before, time);
    }

    /** Change files have no row ids. */
    private boolean hasUsableChangeFiles(Commit commit) {
        return commit.hasChangeFiles()
                && !RemoveActionResolver.readsRowTracking(spec.snapshot().binding());
    }

    private CommitPlan ofChangeFiles(Commit commit, long time) throws IOException {
        FileScanPlanner filePlanner = plannersFor(metadata, commit.version()).ofChangeFiles();
        return CommitPlan.of(
                commit, new CommitListing.Sources(null, null, null, group(filePlanner, commit, time), false));
    }

    private CommitPlan ofActions(Commit commit, MetadataTracker before, long time) throws IOException {
        CommitListing.FileGroup removes = commit.removesData() ? removesOf(commit, before, time) : null;
        RemoveActionResolver removed = removes == null
                ? null
                : new RemoveActionResolver(
                        spec.table(),
                        before.tableId(),
                        commit,
                        removes.filePlanner().binding());
        CommitListing.FileGroup adds = commit.addsData() ? group(metadata, commit, time) : null;
        return CommitPlan.of(commit, new CommitListing.Sources(adds, removes, removed, null, false));
    }

    private CommitPlan ofSnapshots(Commit commit, MetadataTracker before, long time) throws IOException {
        SnapshotDiff.SnapshotSide earlier = commit.version() == 0
                ? null
                : new SnapshotDiff.SnapshotSide(before.tableId(), removesOf(commit, before, time));
        SnapshotDiff.SnapshotSide later =
                new SnapshotDiff.SnapshotSide(metadata.tableId(), group(metadata, commit, time));
        SnapshotDiff diff = new SnapshotDiff(spec.table(), commit, Objects.requireNonNullElse(earlier, later), later);
        return new CommitPlan(commit.version(), ChangeSource.SNAPSHOTS, diff::list, false);
    }

    private void checkFeed(long version) {
        if (!metadata.isExact()) {
            throw error(("Log cleanup has removed what would tell whether version %d had a change data feed. Start at a"
                            + " later version, or set 'scan.on-change' to 'changelog'.")
                    .formatted(version));
        } else if (!metadata.isEnabled(CHANGE_DATA_FEED)) {
            throw error(("In version %d the change data feed is off (%s), but 'scan.on-change' is 'change-feed'. Read"
                            + " versions that have it, or set the option to 'changelog', which needs no feed.")
                    .formatted(version, CHANGE_DATA_FEED));
        }
    }

    /** Removed files have the schema and the partitions of the version before. */
    private CommitListing.FileGroup removesOf(Commit commit, MetadataTracker before, long time) throws IOException {
        if (!before.isExact() && metadata.isExact()) {
            throw error(("Version %d replaces the table's schema and files, and log cleanup has removed the schema"
                            + " that its removed files have. Start at a later version.")
                    .formatted(commit.version()));
        }
        MetadataTracker owner = commit.changesMetadataOrProtocol() ? before : metadata;
        return group(
                plannersFor(owner, commit.changesMetadataOrProtocol() ? commit.version() - 1 : commit.version())
                        .ofDataFiles(),
                commit,
                time);
    }

    private CommitListing.FileGroup group(MetadataTracker table, Commit commit, long time) throws IOException {
        return group(plannersFor(table, commit.version()).ofDataFiles(), commit, time);
    }

    private CommitListing.FileGroup group(FileScanPlanner filePlanner, Commit commit, long time) {
        return new CommitListing.FileGroup(
                new VersionBinding(metadata.tableId(), commit.version(), time, filePlanner.binding()), filePlanner);
    }

    @SuppressWarnings("ReferenceEquality") // A history keeps one object for as long as its schema lasts.
    private FilePlanners plannersFor(MetadataTracker table, long version) throws IOException {
        Snapshot snapshot = table.snapshot();
        if (planners == null || planners.snapshot() != snapshot) {
            ColumnBinding binding = rebinder.bind(snapshot, version);
            planners = new FilePlanners(
                    snapshot,
                    new FileScanPlanner(spec, binding, evaluators, JoinKeyFilter.ANY),
                    new FileScanPlanner(spec, binding.forChangeFiles(), evaluators, JoinKeyFilter.ANY));
        }
        return planners;
    }

    private DeltaReadException error(String problem) {
        return spec.table().error(problem);
    }
}
