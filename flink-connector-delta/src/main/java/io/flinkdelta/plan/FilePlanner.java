package io.flinkdelta.plan;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.log.LogSegment;
import io.flinkdelta.log.TableIdentity;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Course;
import io.flinkdelta.split.EventTime;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.storage.StoredFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Plans the files that a scan needs, a bounded number at a time: those of a snapshot, and then of each commit. A worker
 * thread calls {@link #next} while another may close it, hence the lock.
 */
@Internal
public final class FilePlanner implements Closeable {
    public static final int MAX_FILES = 1024;

    private static final Logger LOG = LoggerFactory.getLogger(FilePlanner.class);

    /** The first call returns this many, so that readers start at once; each next call, double. */
    private static final int FIRST_FILES = 16;

    /** A call also ends once it has seen so many files for each that it may return. */
    private static final int SEEN_PER_FILE = 32;

    /** As how many of those a commit counts, for the requests that it takes. */
    private static final int COMMIT_COST = 512;

    private final ScanSpec spec;
    private final BoundVersion bound;
    private TableIdentity identity;
    private final JoinKeys joinKeys;
    private final Skippers skippers;
    private final boolean ordersByTime;

    private long lastVersion;
    private Position position;
    private @Nullable Listing listing;
    private @Nullable Follower follower;
    private int stepSize = FIRST_FILES;

    /** The rows that the files so far are sure to give. A restored scan counts anew, and so plans more than it must. */
    private long certainRows;

    /** A step in the making. */
    private static final class Draft {
        final List<Planned> files = new ArrayList<>();
        final Map<Fate, Integer> fates = new EnumMap<>(Fate.class);
        int seen;
        int skippedCommits;

        /** How many of the files the planner's position includes. */
        int settled;
    }

    /**
     * Call it on a thread that sees the user's functions.
     *
     * @param bound serves the position's snapshot, if it is of that version
     * @param lastVersion the last commit to read, if the scan has a course
     */
    public FilePlanner(
            ScanSpec spec,
            BoundVersion bound,
            TableIdentity identity,
            JoinKeys joinKeys,
            Position start,
            long lastVersion) {
        this.spec = spec;
        this.bound = bound;
        this.identity = identity;
        this.joinKeys = joinKeys;
        // A restored job finishes the version that it has begun, wherever it is told to end.
        this.lastVersion = spec.course() == null
                ? start.version()
                : Math.max(lastVersion, start.isAtRest() ? -1 : start.version());
        position = start;
        skippers = Skippers.of(spec.request());
        ordersByTime = spec.eventTime() != null && spec.eventTime().output() != null;
    }

    public static TableIdentity identityOf(BoundVersion version) {
        return new TableIdentity(version.version(), version.tableId());
    }

    /** For a job without state. */
    public static FilePlanner fromStart(ScanSpec spec, JoinKeys joinKeys) {
        return new FilePlanner(
                spec, spec.snapshot(), identityOf(spec.snapshot()), joinKeys, Position.start(spec), spec.lastVersion());
    }

    /**
     * Must not be called again after a fault, an exception or the end.
     *
     * @param polls whether to look for new commits
     * @param plans whether files are wanted
     */
    public synchronized Step next(boolean polls, boolean plans) throws IOException {
        look(polls);
        Draft draft = new Draft();
        DeltaReadException fault = null;
        try {
            if (plans) {
                plan(draft);
            }
        } catch (DeltaReadException e) {
            fault = e;
            draft.files.subList(draft.settled, draft.files.size()).clear();
        }
        if (follower != null) {
            // What this step has read may be another table's.
            follower.tail().verify();
        }
        return new Step(
                draft.files,
                position,
                follower == null ? identity : follower.tail().identity(),
                draft.fates,
                draft.skippedCommits,
                fault == null ? outlook() : Outlook.unknown(newestVersion()),
                fault);
    }

    private void look(boolean polls) throws IOException {
        if (spec.course() == null) {
            return;
        }
        if (follower == null) {
            follower = new Follower(spec, spec.course(), skippers, identity, lastVersion);
        } else if (polls) {
            follower.tail().poll();
        }
        if (ordersByTime) {
            follower.scout(position);
        }
    }

    private void plan(Draft draft) throws IOException {
        while (draft.files.size() < stepSize && draft.seen++ < SEEN_PER_FILE * stepSize) {
            listing = listing != null || isAtEnd() ? listing : open(draft);
            if (listing == null) {
                return;
            }
            Listing.Entry entry = certainRows < spec.request().limit() ? listing.next() : null;
            if (entry == null) {
                closeListing();
                settle(draft, new Progress.Finished());
            } else {
                take(draft, entry);
            }
        }
        if (listing != null) {
            listing.verify();
            settle(draft, listing.progress());
        }
        stepSize = Math.min(2 * stepSize, MAX_FILES);
    }

    private void take(Draft draft, Listing.Entry entry) {
        if (entry.fate() != null) {
            draft.fates.merge(entry.fate(), 1, Integer::sum);
        }
        if (entry.planned() != null) {
            draft.files.add(entry.planned());
            certainRows += entry.certainRows();
        }
    }

    private void settle(Draft draft, Progress progress) {
        position = position.with(progress);
        draft.settled = draft.files.size();
    }

    private boolean isAtEnd() {
        return position.firstUnplanned() > lastVersion
                || (position.isAtRest() && certainRows >= spec.request().limit());
    }

    /** Returns null if there is no commit to go on with. */
    private @Nullable Listing open(Draft draft) throws IOException {
        if (position.isInSnapshot()) {
            return openSnapshot();
        }
        Follower commits = requireNonNull(follower);
        CommitWalk.Visit visit = commits.visit(position);
        lastVersion = commits.lastVersion();
        if (visit == null) {
            return null;
        }
        long version = visit.version();
        Progress progress = position.isAtRest() ? new Progress.NotStarted() : position.progress();
        position = new Position(version, false, progress, commits.notBefore(), visit.source());
        draft.seen += COMMIT_COST;
        if (visit.isSkipped()) {
            draft.skippedCommits++;
            LOG.info(
                    "Passing over version {} of the Delta table at {}, which deletes or updates rows",
                    version,
                    spec.table());
            return visit.list(0);
        }
        return progress instanceof Progress.InCommit resumed
                ? visit.list(resumed.actions())
                : inOrder(null, () -> visit.list(0));
    }

    private Listing openSnapshot() throws IOException {
        BoundVersion snapshot = bound.version() == position.version() ? bound : rebind(position.version());
        FileJudge judge = new FileJudge(spec, snapshot.binding(), skippers, joinKeys);
        if (follower == null && identity.commitSize() != null) {
            identity.checkCommit(spec.table(), spec.table().commits().findCommit(identity.version()));
        }
        if (position.progress() instanceof Progress.Replaying resumed) {
            return new SnapshotListing(spec.table(), snapshot, resumed.segment(), judge, resumed.cursor());
        }
        LogSegment segment = position.progress() instanceof Progress.ByTime resumed
                ? requireNonNull(resumed.segment())
                : DeltaLog.segment(spec.table(), snapshot.version());
        if (follower == null) {
            checkTable(snapshot, segment);
            identity = identity.withCommit(segment.commit(identity.version()));
        }
        return inOrder(segment, () -> new SnapshotListing(spec.table(), snapshot, segment, judge, null));
    }

    /** A replay comes to the table id late, and by then rows of a table that has replaced this one would be out. */
    private void checkTable(BoundVersion snapshot, LogSegment segment) throws IOException {
        StoredFile planned = spec.commit();
        if (planned != null && !planned.isUnchangedIn(segment.seen().get(snapshot.version()))) {
            DeltaLog log = new DeltaLog(spec.table().withChecksums(false));
            if (!planned.isUnchangedIn(log.commitFile(snapshot.version()))) {
                identityOf(snapshot)
                        .check(spec.table(), log.snapshot(snapshot.version()).metadata());
            }
        }
    }

    private BoundVersion rebind(long version) throws IOException {
        Course course = requireNonNull(spec.course());
        return new Rebinder(spec, course.declaration()).bindSnapshot(new DeltaLog(spec.table()), version);
    }

    private Listing inOrder(@Nullable LogSegment segment, ListingByTime.Opener files) throws IOException {
        Progress.ByTime resumed = position.progress() instanceof Progress.ByTime progress ? progress : null;
        if (resumed == null && !ordersByTime) {
            return files.open();
        }
        return new ListingByTime(
                new ListingByTime.Source(spec.table(), position.version(), segment, files),
                resumed,
                ListingByTime.FILES_PER_PASS);
    }

    private long newestVersion() {
        return follower == null ? spec.snapshot().version() : follower.tail().newestVersion();
    }

    private Outlook outlook() {
        if (isAtEnd()) {
            return new Outlook(Outlook.Ahead.END, newestVersion(), EventTime.NONE, false);
        }
        boolean isCaughtUp = position.isAtRest() && position.nextCommit() > newestVersion();
        long earliest = position.progress() instanceof Progress.ByTime ordered
                ? ordered.time()
                : position.isAtRest() ? EventTime.NONE : EventTime.UNKNOWN;
        if (follower != null) {
            earliest = Math.min(
                    earliest,
                    follower.earliestFrom(position.isAtRest() ? position.nextCommit() : position.version() + 1));
        }
        return new Outlook(
                isCaughtUp ? Outlook.Ahead.NOTHING_YET : Outlook.Ahead.FILES,
                newestVersion(),
                earliest,
                follower != null && follower.isScouting());
    }

    private void closeListing() throws IOException {
        Listing open = listing;
        listing = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try (skippers) {
            closeListing();
        }
    }
}
