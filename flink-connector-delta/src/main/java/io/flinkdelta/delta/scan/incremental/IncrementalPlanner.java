package io.flinkdelta.delta.scan.incremental;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.delta.log.tail.LogTail;
import io.flinkdelta.delta.scan.plan.ScanEvaluators;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.IncrementalScanSpec;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.table.TableIdentity;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Plans the commits of a scan as they appear in the log. Owned by one thread at a time. */
@Internal
public final class IncrementalPlanner implements AutoCloseable {
    private final ScanSpec spec;
    private final IncrementalScanSpec incremental;
    private final ScanEvaluators evaluators;
    private final LogTail tail;

    private long lastVersion;
    private @Nullable CommitIterator commits;
    private @Nullable BacklogEventTimeScanner timeScanner;

    /** {@code lastVersion} overrides the scan's end, because restored state may have another. */
    public IncrementalPlanner(
            ScanSpec spec,
            IncrementalScanSpec incremental,
            ScanEvaluators evaluators,
            TableIdentity identity,
            long firstVersion,
            long lastVersion)
            throws IOException {
        this.spec = spec;
        this.incremental = incremental;
        this.evaluators = evaluators;
        this.lastVersion = lastVersion;
        tail = new LogTail(spec.table(), identity, firstVersion, lastVersion);
    }

    public LogTail tail() {
        return tail;
    }

    public long lastVersion() {
        return lastVersion;
    }

    /** The last commit that can be read now. */
    private long lastReadableVersion() {
        return Math.min(lastVersion, tail.newestVersion());
    }

    /** Returns null if the log has no commit at the position yet, or the scan has ended. */
    public CommitIterator.@Nullable CommitPlan planCommit(ScanPosition at) throws IOException {
        long version = at.nextCommit();
        if (version > lastReadableVersion()) {
            return null;
        }
        if (commits == null) {
            commits = new CommitIterator(
                    spec,
                    incremental,
                    evaluators,
                    tail,
                    at,
                    spec.isChangelog() ? new CommitValidator(spec.table()) : null);
        }

        CommitIterator.CommitPlan plan = commits.planNext();
        tail.release(version);
        if (plan == null) {
            lastVersion = version - 1;
        }
        return plan;
    }

    /** Returns the starting time while commits are still skipped for being too early, and null afterwards. */
    public @Nullable Long notBefore() {
        return requireNonNull(commits).notBefore();
    }

    /** Scans up to {@code maxCommits} more commits ahead of the position for their event times. */
    public void scanEventTimes(ScanPosition at, int maxCommits) throws IOException {
        if (at.nextCommit() > lastReadableVersion()) {
            return;
        }
        if (timeScanner == null || timeScanner.isBehind(at.nextCommit())) {
            timeScanner =
                    new BacklogEventTimeScanner(new CommitIterator(spec, incremental, evaluators, tail, at, null));
        }
        for (int i = 0; i < maxCommits && !timeScanner.hasScanned(lastReadableVersion()); i++) {
            timeScanner.scanNext();
        }
    }

    public boolean isScanningEventTimes() {
        return timeScanner != null && !timeScanner.hasScanned(lastReadableVersion());
    }

    /** A lower bound of the event time in the known commits from a version on. */
    public long minEventTimeFrom(long version) {
        if (version > lastReadableVersion()) {
            return EventTimeSpec.NONE;
        }
        return timeScanner == null || isScanningEventTimes()
                ? EventTimeSpec.UNKNOWN
                : timeScanner.minEventTimeFrom(version);
    }

    @Override
    public void close() {
        tail.close();
    }
}
