package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * How far a scan has been planned: all earlier versions completely, and this version up to the given progress.
 *
 * @param isSnapshot whether the version is read as a snapshot, rather than as a commit's changes
 * @param notBefore while set, commits before this time are skipped. It is in epoch milliseconds
 * @param source where the commit's changes are read from. The progress is valid only for that source
 */
@Internal
public record ScanPosition(
        long version,
        boolean isSnapshot,
        ListingProgress progress,
        @Nullable Long notBefore,
        ChangeSource source) {
    public ScanPosition(long version, boolean isSnapshot, ListingProgress progress, @Nullable Long notBefore) {
        this(version, isSnapshot, progress, notBefore, ChangeSource.ACTIONS);
    }

    public static ScanPosition ofSnapshot(long version, ListingProgress progress) {
        return new ScanPosition(version, true, progress, null);
    }

    /** Where a job without state begins. */
    public static ScanPosition start(ScanSpec spec) {
        ScanStart start = spec.incremental() == null
                ? new ScanStart.WithSnapshot(spec.snapshot().version())
                : spec.incremental().start();
        if (start instanceof ScanStart.WithSnapshot snapshot) {
            return ofSnapshot(snapshot.version(), new ListingProgress.NotStarted());
        } else if (start instanceof ScanStart.AtCommit commit) {
            return new ScanPosition(commit.version(), false, new ListingProgress.NotStarted(), commit.notBefore());
        }
        throw spec.table().error(((ScanStart.Expired) start).problem());
    }

    public ScanPosition with(ListingProgress other) {
        return new ScanPosition(version, isSnapshot, other, notBefore, source);
    }

    public ScanPosition with(ChangeSource other) {
        return new ScanPosition(version, isSnapshot, progress, notBefore, other);
    }

    /** The first version that has files left to plan. */
    public long firstUnplannedVersion() {
        return progress instanceof ListingProgress.Finished ? version + 1 : version;
    }

    /** The last version of which any file may have been planned. */
    public long lastStartedVersion() {
        return isBetweenCommits() ? firstUnplannedVersion() - 1 : version;
    }

    /** The first commit that has files left to plan. */
    public long nextCommit() {
        return isSnapshot ? version + 1 : firstUnplannedVersion();
    }

    public boolean isBetweenCommits() {
        return progress instanceof ListingProgress.Finished
                || (!isSnapshot && progress instanceof ListingProgress.NotStarted);
    }

    /** Whether a snapshot has files left to plan. */
    public boolean isInSnapshot() {
        return isSnapshot && !isBetweenCommits();
    }
}
