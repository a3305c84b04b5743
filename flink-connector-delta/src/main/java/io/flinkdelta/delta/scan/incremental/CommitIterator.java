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
 * Iterates over the commits, and decides which files to read for each. The decision follows {@code scan.on-change}, and
 * uses the schema that was in force at that commit. Owned by one thread at a time.
 */
@Internal
public final class CommitIterator {
    private static final String CHANGE_DATA_FEED = "delta.enableChangeDataFeed";

    private final ScanSpec spec;
    private final IncrementalScanSpec incremental;
    private final ScanEvaluators evaluators;
    private final LogTail tail;
    private final VersionBinder rebinder;

    /** Null unless the commits are planned for a changelog. */
    private final @Nullable CommitValidator validator;

    /** Null if the scan does not depend on commit times, because exact times need a listing of the whole log. */
    private final @Nullable CommitClock clock;

    /** The change source of a commit that was partly planned before a restore. */
    private @Nullable ChangeSource resumedSource;

    private MetadataTracker metadata;
    private long next;
    private @Nullable Long notBefore;

    /** The file planners for the schema that was bound last. */
    private @Nullable FilePlanners planners;

    private record FilePlanners(Snapshot snapshot, FileScanPlanner ofDataFiles, FileScanPlanner ofChangeFiles) {}

    /**
     * The files to read for one commit.
     *
     * @param isSkipped whether {@code scan.on-change} skips the commit although it changes rows
     * @param mayRewrite whether both removed and added files may be read
     */
    public record CommitPlan(
            long version, ChangeSource source, ListingFactory listingFactory, boolean isSkipped, boolean mayRewrite) {
        static CommitPlan of(Commit commit, CommitListing.Sources sources) {
            ChangeSource source = sources.changeFiles() != null ? ChangeSource.CHANGE_FILES : ChangeSource.ACTIONS;
            return new CommitPlan(
                    commit.version(),
                    source,
                    resumeAfter -> new CommitListing(commit, sources, resumeAfter),
                    false,
                    sources.adds() != null && sources.removes() != null);
        }

        CommitPlan skipped() {
            return new CommitPlan(version, source, listingFactory, true, mayRewrite);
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
            @Nullable CommitValidator validator)
            throws IOException {
        this.spec = spec;
        this.incremental = incremental;
        this.evaluators = evaluators;
        this.tail = tail;
        this.validator = validator;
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

    /** Returns the version that {@link #planNext} will plan. */
    long nextVersion() {
        return next;
    }

    @Nullable Long notBefore() {
        return notBefore;
    }

    /** Reads the next commit. Returns null if it is past the ending time, and fails if the stream cannot go on. */
    @Nullable CommitPlan planNext() throws IOException {
        Commit commit = tail.read(next);
        // The time is checked before the commit's protocol, because a commit after the end may be unreadable.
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
            // Binding now makes an incompatible schema fail at this commit, and not at the next commit that has rows.
            plannersFor(metadata, commit.version());
        }
        return switch (incremental.onChange()) {
            case CHANGELOG, DIFF -> ofChangelog(commit, before, time);
            case CHANGE_FEED -> ofFeed(commit, before, time);
            case FAIL, IGNORE_DELETES, SKIP_COMMIT, RE_EMIT -> ofAppends(commit, before, time);
        };
    }

    /**
     * Returns the commit's time in epoch milliseconds. An in-commit timestamp counts only if the table has enabled
     * them.
     */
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
                        + " retract them, or to 'diff' to list them, or restore the job with %s'skip-commit' to pass over such commits, or with"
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
        // After a schema change, the removed files may have partition columns that the query cannot be bound to.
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

    /**
     * A changelog does not read change files, because nothing shows whether a writer left rows out of them. It uses
     * them only to finish a commit from restored state.
     */
    private CommitPlan ofChangelog(Commit commit, MetadataTracker before, long time) throws IOException {
        LiveFileIndex.Outcome outcome = validator == null ? null : validator.check(commit, before);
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

    /** Whether the commit's new schema changes the values that existing files give. */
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
            // No rows were emitted with a schema that the query does not fit, so there is nothing to retract.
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

    /** Change files cannot be used if the query reads row tracking columns, which they lack. */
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
        return new CommitPlan(commit.version(), ChangeSource.SNAPSHOTS, diff::list, false, true);
    }

    private void checkFeed(long version) {
        if (!metadata.isExact()) {
            throw error(("Log cleanup has removed what would tell whether version %d had a change data feed. Start at a"
                            + " later version, or set 'scan.on-change' to 'diff'.")
                    .formatted(version));
        } else if (!metadata.isEnabled(CHANGE_DATA_FEED)) {
            throw error(("In version %d the change data feed is off (%s), but 'scan.on-change' is 'change-feed'. Read"
                            + " versions that have it, or set the option to 'diff', which needs no feed.")
                    .formatted(version, CHANGE_DATA_FEED));
        }
    }

    /** Binds the removed files, which have the schema and partition columns of the previous version. */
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

    @SuppressWarnings("ReferenceEquality") // MetadataTracker returns the same object until the schema changes.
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
