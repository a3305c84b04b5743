package io.flinkdelta.delta.scan;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.discovery.CommitTimes;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.time.Instant;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the versions that a table's options select. A job may be restored long after log cleanup has removed its start,
 * so this class needs only the newest version that the scan covers.
 */
final class VersionResolver {
    private final DeltaTable table;
    private final DeltaLog log;
    private final VersionOptions options;
    private final boolean isStreamingRuntime;
    private @Nullable Long newestVersion;

    /**
     * The versions that a scan reads.
     *
     * @param newest the newest existing version that the scan covers
     * @param commit that version's commit file, or null if log cleanup has removed it
     * @param commits the range of commits, or null if only the snapshot is read
     * @param newestInLog the table's newest version, or null if the scan does not depend on it
     */
    record ResolvedVersions(
            Snapshot newest,
            @Nullable FileInfo commit,
            @Nullable CommitRange commits,
            @Nullable Long newestInLog) {}

    record CommitRange(ScanStart start, ScanEnd end) {}

    /** {@code newestVersion} is the version that counts as the newest, or null to ask the log. */
    VersionResolver(
            DeltaTable table,
            DeltaLog log,
            VersionOptions options,
            boolean isStreamingRuntime,
            @Nullable Long newestVersion) {
        this.newestVersion = newestVersion;
        this.table = table;
        this.log = log;
        this.options = options;
        this.isStreamingRuntime = isStreamingRuntime;
    }

    ResolvedVersions resolve() throws IOException {
        VersionSelector named = options.snapshot();
        if (options.start() == null && options.end() == null && !options.followsLog(isStreamingRuntime)) {
            return resolved(namedSnapshot(), null);
        }
        ScanEnd end = end();
        Snapshot newest = log.snapshot(Math.min(end.version(), newestVersion()));
        ScanStart start = options.start() != null
                ? firstCommit(options.start(), newest)
                : named != null ? firstSnapshot(named, newest) : new ScanStart.WithSnapshot(newest.version());
        // A stream may be restored from a time before its end existed, so its job graph must keep the operators for
        // reading commits.
        boolean isOneSnapshot = start.equals(new ScanStart.WithSnapshot(end.version()))
                && (!isStreamingRuntime || (named != null && !isAfterLastCommit(options.end())));
        return resolved(newest, isOneSnapshot ? null : new CommitRange(start, end));
    }

    private ResolvedVersions resolved(Snapshot newest, @Nullable CommitRange commits) throws IOException {
        return new ResolvedVersions(newest, log.commitFile(newest.version()), commits, newestVersion);
    }

    /** Asks the log only on demand, so that a named version before a gap in the log stays readable. */
    private long newestVersion() throws IOException {
        if (newestVersion == null) {
            newestVersion = log.newestVersion();
        }
        return newestVersion;
    }

    /** Loads the snapshot that the options name, or else the newest. */
    Snapshot namedSnapshot() throws IOException {
        return log.snapshot(options.snapshot() == null ? newestVersion() : version(options.snapshot()));
    }

    private ScanEnd end() throws IOException {
        VersionSelector end = options.end();
        if (end == null) {
            if (!options.followsLog(isStreamingRuntime)) {
                return ScanEnd.atNewest(newestVersion());
            } else if (isStreamingRuntime) {
                return ScanEnd.NEVER;
            }
            throw new ValidationException(
                    ("The option %s follows the log for ever, which a batch job cannot do. Name an"
                                    + " end with 'scan.ending-version', remove the option, or use the streaming runtime.")
                            .formatted(options.modeOption()));
        }
        if (isStreamingRuntime && end instanceof VersionSelector.Time time && isInFuture(time.instant())) {
            return ScanEnd.atTime(time.instant().toEpochMilli());
        }
        long version = version(end);
        if (!isStreamingRuntime && version > newestVersion()) {
            throw pastNewest(end);
        }
        return ScanEnd.atVersion(version);
    }

    private ScanStart firstSnapshot(VersionSelector named, Snapshot newest) throws IOException {
        if (named instanceof VersionSelector.Time time
                && !log.hasCommit(0)
                && time.instant().isBefore(times().first())) {
            return new ScanStart.Expired(outsideHistory(named));
        }
        long version = version(named);
        if (version > newest.version()) {
            throw version > newestVersion() ? pastNewest(named) : named.contradicts(requireNonNull(options.end()));
        }
        return new ScanStart.WithSnapshot(version);
    }

    private ScanStart firstCommit(VersionSelector start, Snapshot newest) throws IOException {
        long next = newestVersion() + 1;
        if (start instanceof VersionSelector.Time time) {
            return firstCommitAt(start, time.instant(), next);
        } else if (start instanceof VersionSelector.Earliest) {
            return firstCommit(new VersionSelector.Version(Math.min(log.oldestCommit(), next), start.option()), newest);
        } else if (start instanceof VersionSelector.Version version) {
            if (version.number() > next) {
                throw pastNewest(start);
            } else if (version.number() > newest.version() && newest.version() < next - 1) {
                throw start.contradicts(requireNonNull(options.end()));
            }
            return new ScanStart.AtCommit(version.number(), null);
        }
        return new ScanStart.AtCommit(next, null);
    }

    private ScanStart firstCommitAt(VersionSelector start, Instant time, long next) throws IOException {
        Long version = times().firstAtOrAfter(time);
        if (version == null) {
            return new ScanStart.AtCommit(next, time.plusNanos(999_999).toEpochMilli());
        }
        if (version > 0 && !log.hasCommit(version - 1) && times().of(version).isAfter(time)) {
            return new ScanStart.Expired(
                    ("The option %s may ask for commits that log cleanup has removed: the earliest that is"
                                    + " left is of version %d, at %s. Start there, or from a snapshot.")
                            .formatted(start.option(), version, times().of(version)));
        }
        return new ScanStart.AtCommit(version, null);
    }

    private long version(VersionSelector selector) throws IOException {
        if (selector instanceof VersionSelector.Version version) {
            return version.number();
        }
        Instant time = ((VersionSelector.Time) selector).instant();
        Long version = isInFuture(time) ? null : times().lastAtOrBefore(time);
        if (version == null) {
            throw table.error(outsideHistory(selector));
        }
        return version;
    }

    /** The writer's clock may be ahead of this one, so a time that a commit has reached is in the past too. */
    private boolean isInFuture(Instant time) throws IOException {
        return time.isAfter(Instant.now()) && time.isAfter(times().last());
    }

    private boolean isAfterLastCommit(@Nullable VersionSelector selector) throws IOException {
        return selector != null
                && selector instanceof VersionSelector.Time time
                && time.instant().isAfter(times().last());
    }

    private CommitTimes times() throws IOException {
        return log.times(log.snapshot(newestVersion()));
    }

    private String outsideHistory(VersionSelector selector) throws IOException {
        return "The option %s is outside the table's history, whose commits are from %s to %s. Choose a time from the first commit until now."
                .formatted(selector.option(), times().first(), times().last());
    }

    private DeltaReadException pastNewest(VersionSelector selector) throws IOException {
        return table.error("The option %s is past the newest version, %d. Choose that or an earlier one."
                .formatted(selector.option(), newestVersion()));
    }
}
