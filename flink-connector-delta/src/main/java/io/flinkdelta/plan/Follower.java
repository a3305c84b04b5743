package io.flinkdelta.plan;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.log.LogTail;
import io.flinkdelta.log.TableIdentity;
import io.flinkdelta.split.Course;
import io.flinkdelta.split.EventTime;
import io.flinkdelta.split.ScanSpec;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The commits of a course, as far as the log has them. Owned by one thread at a time. */
final class Follower {
    private static final int SCOUTED_PER_STEP = 256;

    private final ScanSpec spec;
    private final Course course;
    private final Skippers skippers;
    private final LogTail tail;

    private long lastVersion;
    private @Nullable CommitWalk walk;
    private @Nullable Scout scout;

    /** Takes the last version to read, which restored state may set in place of the course. */
    Follower(ScanSpec spec, Course course, Skippers skippers, TableIdentity identity, long lastVersion)
            throws IOException {
        this.spec = spec;
        this.course = course;
        this.skippers = skippers;
        this.lastVersion = lastVersion;
        tail = new LogTail(spec.table(), identity);
    }

    LogTail tail() {
        return tail;
    }

    long lastVersion() {
        return lastVersion;
    }

    /** The last commit that can be read now. */
    private long horizon() {
        return Math.min(lastVersion, tail.newestVersion());
    }

    /** Returns null if the log has no commit at the position yet, or the course has ended. */
    CommitWalk.@Nullable Visit visit(Position at) throws IOException {
        long version = at.nextCommit();
        if (version > horizon()) {
            return null;
        }
        if (walk == null) {
            walk = new CommitWalk(
                    spec, course, skippers, tail, at, spec.isChangelog() ? new CommitChecker(spec.table()) : null);
        }

        CommitWalk.Visit visit = walk.visit();
        if (visit == null) {
            lastVersion = version - 1;
        }
        return visit;
    }

    /** Whether commits are still being passed over for their time, and until when. */
    @Nullable Long notBefore() {
        return requireNonNull(walk).notBefore();
    }

    /** Looks ahead from a position for event times, by a bounded number of commits. */
    void scout(Position at) throws IOException {
        if (at.nextCommit() > horizon()) {
            return;
        }
        if (scout == null || scout.isBehind(at.nextCommit())) {
            scout = new Scout(new CommitWalk(spec, course, skippers, tail, at, null));
        }
        for (int i = 0; i < SCOUTED_PER_STEP && !scout.hasSeen(horizon()); i++) {
            scout.seeNext();
        }
    }

    boolean isScouting() {
        return scout != null && !scout.hasSeen(horizon());
    }

    /** A lower bound of the event time in the known commits from a version on. */
    long earliestFrom(long version) {
        if (version > horizon()) {
            return EventTime.NONE;
        }
        return scout == null || isScouting() ? EventTime.UNKNOWN : scout.earliestFrom(version);
    }
}
