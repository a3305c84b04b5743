package io.flinkdelta.plan;

import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Start;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * How far a scan has been planned: all before a version, and that one in part.
 *
 * @param isSnapshot whether all the version's rows are read, or what its commit changed
 * @param notBefore while it is set, commits before this time, in epoch milliseconds, are passed over
 * @param source where a commit's changes are being read from. The progress means nothing for another source
 */
@Internal
public record Position(
        long version,
        boolean isSnapshot,
        Progress progress,
        @Nullable Long notBefore,
        ChangeSource source) {
    public Position(long version, boolean isSnapshot, Progress progress, @Nullable Long notBefore) {
        this(version, isSnapshot, progress, notBefore, ChangeSource.ACTIONS);
    }

    public static Position ofSnapshot(long version, Progress progress) {
        return new Position(version, true, progress, null);
    }

    /** Where a job without state begins. */
    public static Position start(ScanSpec spec) {
        Start start = spec.course() == null
                ? new Start.WithSnapshot(spec.snapshot().version())
                : spec.course().start();
        if (start instanceof Start.WithSnapshot snapshot) {
            return ofSnapshot(snapshot.version(), new Progress.NotStarted());
        } else if (start instanceof Start.AtCommit commit) {
            return new Position(commit.version(), false, new Progress.NotStarted(), commit.notBefore());
        }
        throw spec.table().error(((Start.Gone) start).problem());
    }

    Position with(Progress other) {
        return new Position(version, isSnapshot, other, notBefore, source);
    }

    public Position with(ChangeSource other) {
        return new Position(version, isSnapshot, progress, notBefore, other);
    }

    /** The first version that has files left to plan. */
    public long firstUnplanned() {
        return progress instanceof Progress.Finished ? version + 1 : version;
    }

    /** The last version of which any file may have been planned. */
    public long lastBegun() {
        return isAtRest() ? firstUnplanned() - 1 : version;
    }

    /** The first commit that has files left to plan. */
    long nextCommit() {
        return isSnapshot ? version + 1 : firstUnplanned();
    }

    /** Whether it lies between two commits. */
    public boolean isAtRest() {
        return progress instanceof Progress.Finished || (!isSnapshot && progress instanceof Progress.NotStarted);
    }

    /** Whether a snapshot has files left to plan. */
    public boolean isInSnapshot() {
        return isSnapshot && !isAtRest();
    }
}
