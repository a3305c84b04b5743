package io.flinkdelta.delta.scan;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.scan.bind.VersionBinder;
import io.flinkdelta.delta.scan.incremental.CommitIterator;
import io.flinkdelta.delta.scan.incremental.IncrementalPlanner;
import io.flinkdelta.delta.scan.plan.EventTimeOrderedListing;
import io.flinkdelta.delta.scan.plan.FileListing;
import io.flinkdelta.delta.scan.plan.FilePruningResult;
import io.flinkdelta.delta.scan.plan.FileScanPlanner;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.plan.ListingProgress;
import io.flinkdelta.delta.scan.plan.ScanEvaluators;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.plan.SnapshotListing;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.IncrementalScanSpec;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.CommitSource;
import io.flinkdelta.delta.table.TableIdentity;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Plans the files of a scan in bounded steps: first those of a snapshot, and then those of each commit. Its methods are
 * synchronized, because a worker thread calls {@link #next} while the coordinator thread may close it.
 */
@Internal
public final class ScanPlanner implements Closeable {
    public static final int MAX_FILES = 1024;

    private static final Logger LOG = LoggerFactory.getLogger(ScanPlanner.class);

    /**
     * The first step returns this many files, so that readers start at once. Each later step returns twice as many, up
     * to {@link #MAX_FILES}.
     */
    private static final int FIRST_FILES = 16;

    /** A step also ends after examining this many files for each file that it may return. */
    private static final int SEEN_PER_FILE = 32;

    /** The step budget charged for each commit, in examined files, since a commit costs storage requests. */
    private static final int COMMIT_COST = 64;

    /**
     * A reader cancels the copied rows of the files that one step plans, so a step takes a rewrite whole, up to this
     * many files. That bounds the enumerator's state.
     */
    private static final int MAX_REWRITE_FILES = 100_000;

    private final ScanSpec spec;
    private final VersionBinding bound;
    private TableIdentity identity;
    private final JoinKeyFilter joinKeys;
    private final ScanEvaluators evaluators;
    private final boolean ordersByTime;

    private long lastVersion;
    private ScanPosition position;
    private @Nullable FileListing listing;
    private @Nullable IncrementalPlanner incrementalPlanner;
    private int stepSize = FIRST_FILES;

    /** Whether the open listing is of a changelog's commit that both removes and adds rows. */
    private boolean isInRewrite;

    /**
     * The number of rows that the planned files are certain to give, for LIMIT. It restarts at 0 after a restore, so a
     * restored scan may plan more than it needs.
     */
    private long guaranteedRows;

    /** Collects the results of the current step. */
    private static final class PartialResult {
        final List<PlannedSlice> files = new ArrayList<>();
        final Map<FilePruningResult, Integer> pruningResults = new EnumMap<>(FilePruningResult.class);
        int seen;
        int skippedCommits;

        /** The number of collected files that the planner's position includes. */
        int committedFiles;
    }

    /**
     * Create it on a thread whose class loader has the user's functions.
     *
     * @param bound the binding for the position's snapshot. If it is of another version, the snapshot is bound again
     * @param lastVersion the last commit to read, if the scan reads commits
     */
    public ScanPlanner(
            ScanSpec spec,
            VersionBinding bound,
            TableIdentity identity,
            JoinKeyFilter joinKeys,
            ScanPosition start,
            long lastVersion) {
        this.spec = spec;
        this.bound = bound;
        this.identity = identity;
        this.joinKeys = joinKeys;
        // A restored job finishes the version that it has started, even if the options now end earlier.
        this.lastVersion = spec.incremental() == null
                ? start.version()
                : Math.max(lastVersion, start.isBetweenCommits() ? -1 : start.version());
        position = start;
        evaluators = ScanEvaluators.of(spec.pushdowns());
        ordersByTime = spec.eventTime() != null && spec.eventTime().output() != null;
    }

    public static TableIdentity identityOf(VersionBinding version) {
        return new TableIdentity(version.version(), version.tableId());
    }

    /** Creates the planner of a job without restored state. */
    public static ScanPlanner fromStart(ScanSpec spec, JoinKeyFilter joinKeys) {
        return new ScanPlanner(
                spec,
                spec.snapshot(),
                identityOf(spec.snapshot()),
                joinKeys,
                ScanPosition.start(spec),
                spec.lastVersion());
    }

    /** Plans a scan from its start, and passes on each step's files until none remain or the taker returns false. */
    public static void planSteps(ScanSpec spec, Predicate<List<PlannedSlice>> taker) throws IOException {
        try (ScanPlanner planner = fromStart(spec, JoinKeyFilter.ANY)) {
            PlanningResult result;
            do {
                result = planner.next(false, true);
                if (result.failure() != null) {
                    throw result.failure();
                }
            } while (taker.test(result.files()) && result.status().remaining() == PlanningStatus.Remaining.FILES);
        }
    }

    /**
     * Plans one step. It must not be called again after a failure, an exception or the end.
     *
     * @param shouldPoll whether to look for new commits
     * @param shouldPlan whether to plan files
     */
    public synchronized PlanningResult next(boolean shouldPoll, boolean shouldPlan) throws IOException {
        refreshLog(shouldPoll);
        PartialResult partial = new PartialResult();
        DeltaReadException failure = null;
        try {
            if (shouldPlan) {
                plan(partial);
            }
        } catch (DeltaReadException e) {
            failure = e;
            partial.files.subList(partial.committedFiles, partial.files.size()).clear();
        }
        if (incrementalPlanner != null) {
            // The table may have been replaced while this step read its log.
            incrementalPlanner.tail().verify();
        }
        return new PlanningResult(
                partial.files,
                position,
                incrementalPlanner == null
                        ? identity
                        : incrementalPlanner.tail().identity(),
                partial.pruningResults,
                partial.skippedCommits,
                failure == null ? status() : PlanningStatus.unknown(newestVersion()),
                failure);
    }

    /**
     * Returns the bytes of the snapshot's files that are not planned yet. It lists them a second time, and leaves the
     * position as it is.
     */
    public synchronized long countUnplannedBytes() throws IOException {
        long bytes = 0;
        try (FileListing rest = openSnapshot()) {
            for (FileListing.Entry entry = rest.next(); entry != null; entry = rest.next()) {
                bytes += entry.planned() == null ? 0 : entry.planned().slice().length();
            }
        }
        return bytes;
    }

    private void refreshLog(boolean shouldPoll) throws IOException {
        if (spec.incremental() == null) {
            return;
        }
        if (incrementalPlanner == null) {
            incrementalPlanner = new IncrementalPlanner(
                    spec, spec.incremental(), evaluators, identity, position.nextCommit(), lastVersion);
        } else if (shouldPoll) {
            incrementalPlanner.tail().poll();
        }
        if (ordersByTime) {
            // That is more commits than a step plans, so the scanner stays ahead.
            incrementalPlanner.scanEventTimes(position, stepSize);
        }
    }

    private void plan(PartialResult partial) throws IOException {
        while (isInRewrite
                ? partial.files.size() - partial.committedFiles < MAX_REWRITE_FILES
                : partial.files.size() < stepSize && partial.seen++ < SEEN_PER_FILE * stepSize) {
            listing = listing != null || isAtEnd() ? listing : open(partial);
            if (listing == null) {
                return;
            }
            FileListing.Entry entry = guaranteedRows < spec.pushdowns().limit() ? listing.next() : null;
            if (entry == null) {
                closeListing();
                commitProgress(partial, new ListingProgress.Finished());
            } else {
                add(partial, entry);
            }
        }
        if (listing != null) {
            listing.verify();
            commitProgress(partial, listing.progress());
        }
        stepSize = Math.min(2 * stepSize, MAX_FILES);
    }

    private void add(PartialResult partial, FileListing.Entry entry) {
        if (entry.pruningResult() != null) {
            partial.pruningResults.merge(entry.pruningResult(), 1, Integer::sum);
        }
        if (entry.planned() != null) {
            partial.files.add(entry.planned());
            guaranteedRows += entry.guaranteedRows();
        }
    }

    private void commitProgress(PartialResult partial, ListingProgress progress) {
        position = position.with(progress);
        partial.committedFiles = partial.files.size();
    }

    private boolean isAtEnd() {
        return position.firstUnplannedVersion() > lastVersion
                || (position.isBetweenCommits()
                        && guaranteedRows >= spec.pushdowns().limit());
    }

    /** Opens the next snapshot or commit. Returns null if there is no commit to read yet. */
    private @Nullable FileListing open(PartialResult partial) throws IOException {
        if (position.isInSnapshot()) {
            return openSnapshot();
        }
        IncrementalPlanner commits = requireNonNull(incrementalPlanner);
        CommitIterator.CommitPlan plan = commits.planCommit(position);
        lastVersion = commits.lastVersion();
        if (plan == null) {
            return null;
        }
        long version = plan.version();
        ListingProgress progress = position.isBetweenCommits() ? new ListingProgress.NotStarted() : position.progress();
        position = new ScanPosition(version, false, progress, commits.notBefore(), plan.source());
        partial.seen += COMMIT_COST;
        isInRewrite = spec.isChangelog() && plan.mayRewrite();
        if (plan.isSkipped()) {
            partial.skippedCommits++;
            LOG.info(
                    "Passing over version {} of the Delta table at {}, which deletes or updates rows",
                    version,
                    spec.table());
            return plan.list(0);
        }
        return progress instanceof ListingProgress.InCommit resumed
                ? plan.list(resumed.actions())
                : inOrder(null, () -> plan.list(0));
    }

    private FileListing openSnapshot() throws IOException {
        VersionBinding snapshot = bound.version() == position.version() ? bound : rebind(position.version());
        FileScanPlanner filePlanner = new FileScanPlanner(spec, snapshot.binding(), evaluators, joinKeys);
        if (incrementalPlanner == null && identity.commitSize() != null) {
            identity.checkCommit(spec.table(), spec.table().commits().findCommit(identity.version()));
        }
        if (position.progress() instanceof ListingProgress.Replaying resumed) {
            return new SnapshotListing(spec.table(), snapshot, resumed.segment(), filePlanner, resumed.position());
        }
        LogSegment segment = position.progress() instanceof ListingProgress.ByEventTime resumed
                ? requireNonNull(resumed.segment())
                : DeltaLog.segment(spec.table(), snapshot.version());
        if (incrementalPlanner == null) {
            checkTable(snapshot, segment);
            identity = identity.withCommit(segment.commit(identity.version()));
        }
        return inOrder(segment, () -> new SnapshotListing(spec.table(), snapshot, segment, filePlanner, null));
    }

    /**
     * Checks the table id before the replay starts. The replay may reach the id only after it has returned files of a
     * table that replaced this one.
     */
    private void checkTable(VersionBinding snapshot, LogSegment segment) throws IOException {
        FileInfo planned = spec.commit();
        CommitSource commits = spec.table().commits();
        if (planned != null
                && !commits.isSameCommit(planned, segment.commitFiles().get(snapshot.version()))) {
            DeltaLog log = new DeltaLog(spec.table().withChecksums(false));
            if (!commits.isSameCommit(planned, log.commitFile(snapshot.version()))) {
                identityOf(snapshot)
                        .checkTableId(
                                spec.table(), log.snapshot(snapshot.version()).metadata());
            }
        }
    }

    private VersionBinding rebind(long version) throws IOException {
        IncrementalScanSpec incremental = requireNonNull(spec.incremental());
        return new VersionBinder(spec, incremental.declaration()).bindSnapshot(new DeltaLog(spec.table()), version);
    }

    private FileListing inOrder(@Nullable LogSegment segment, EventTimeOrderedListing.Opener files) throws IOException {
        ListingProgress.ByEventTime resumed =
                position.progress() instanceof ListingProgress.ByEventTime progress ? progress : null;
        if (resumed == null && !ordersByTime) {
            return files.open();
        }
        return new EventTimeOrderedListing(
                new EventTimeOrderedListing.Source(spec.table(), position.version(), segment, files),
                resumed,
                EventTimeOrderedListing.FILES_IN_HEAP);
    }

    private long newestVersion() {
        return incrementalPlanner == null
                ? spec.snapshot().version()
                : incrementalPlanner.tail().newestVersion();
    }

    private PlanningStatus status() {
        if (isAtEnd()) {
            return new PlanningStatus(PlanningStatus.Remaining.END, newestVersion(), EventTimeSpec.NONE, false);
        }
        boolean isCaughtUp = position.isBetweenCommits() && position.nextCommit() > newestVersion();
        long earliest = position.progress() instanceof ListingProgress.ByEventTime ordered
                ? ordered.time()
                : position.isBetweenCommits() ? EventTimeSpec.NONE : EventTimeSpec.UNKNOWN;
        if (incrementalPlanner != null) {
            earliest = Math.min(
                    earliest,
                    incrementalPlanner.minEventTimeFrom(
                            position.isBetweenCommits() ? position.nextCommit() : position.version() + 1));
        }
        return new PlanningStatus(
                isCaughtUp ? PlanningStatus.Remaining.NOTHING_YET : PlanningStatus.Remaining.FILES,
                newestVersion(),
                earliest,
                incrementalPlanner != null && incrementalPlanner.isScanningEventTimes());
    }

    private void closeListing() throws IOException {
        FileListing open = listing;
        listing = null;
        isInRewrite = false;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try (evaluators;
                IncrementalPlanner ignored = incrementalPlanner) {
            closeListing();
        }
    }
}
