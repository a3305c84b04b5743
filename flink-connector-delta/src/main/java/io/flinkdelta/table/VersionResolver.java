package io.flinkdelta.table;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.log.CommitTimes;
import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.split.End;
import io.flinkdelta.split.Start;
import io.flinkdelta.storage.Location;
import io.flinkdelta.storage.StoredFile;
import java.io.IOException;
import java.time.Instant;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the versions that a table's options name. A job may be restored long after its start has left the log, so nothing
 * here needs more of the log than the newest version that the read covers.
 */
final class VersionResolver {
    private final Location table;
    private final DeltaLog log;
    private final ScanOptions options;
    private final boolean isStreamingRuntime;
    private @Nullable Long newestVersion;

    /**
     * What is read.
     *
     * @param newest the newest version of it that exists
     * @param commit the file of that version, unless cleanup has removed it
     * @param commits null if that snapshot is all
     * @param newestInLog the table's newest version, or null if the read does not depend on it
     */
    record Extent(
            Snapshot newest,
            @Nullable StoredFile commit,
            @Nullable Range commits,
            @Nullable Long newestInLog) {}

    record Range(Start start, End end) {}

    /** Takes the version that counts as the newest, or null for the log's. */
    VersionResolver(
            Location table,
            DeltaLog log,
            ScanOptions options,
            boolean isStreamingRuntime,
            @Nullable Long newestVersion) {
        this.newestVersion = newestVersion;
        this.table = table;
        this.log = log;
        this.options = options;
        this.isStreamingRuntime = isStreamingRuntime;
    }

    Extent resolve() throws IOException {
        Setting<Point> named = options.snapshot();
        if (options.start() == null && options.end() == null && !options.followsLog(isStreamingRuntime)) {
            return extent(namedSnapshot(), null);
        }
        End end = end();
        Snapshot newest = log.snapshot(Math.min(end.version(), newestVersion()));
        Start start = options.start() != null
                ? firstCommit(options.start(), newest)
                : named != null ? firstSnapshot(named, newest) : new Start.WithSnapshot(newest.version());
        // A stream may be restored now, and must keep the shape that it had when its end had not come yet.
        boolean isOneSnapshot = start.equals(new Start.WithSnapshot(end.version()))
                && (!isStreamingRuntime || (named != null && !isAfterLastCommit(options.end())));
        return extent(newest, isOneSnapshot ? null : new Range(start, end));
    }

    private Extent extent(Snapshot newest, @Nullable Range commits) throws IOException {
        return new Extent(newest, log.commitFile(newest.version()), commits, newestVersion);
    }

    /** It is found only when it is needed, so that a named version stays readable before a gap in the log. */
    private long newestVersion() throws IOException {
        if (newestVersion == null) {
            newestVersion = log.newestVersion();
        }
        return newestVersion;
    }

    /** The newest, if the options name none. */
    Snapshot namedSnapshot() throws IOException {
        return log.snapshot(options.snapshot() == null ? newestVersion() : version(options.snapshot()));
    }

    private End end() throws IOException {
        Setting<Point> end = options.end();
        if (end == null) {
            if (!options.followsLog(isStreamingRuntime)) {
                return End.atNewest(newestVersion());
            } else if (isStreamingRuntime) {
                return End.NEVER;
            }
            throw new ValidationException(
                    ("The option %s follows the log for ever, which a batch job cannot do. Name an"
                                    + " end with 'scan.ending-version', remove the option, or use the streaming runtime.")
                            .formatted(options.mode()));
        }
        if (isStreamingRuntime && end.value() instanceof Point.Time time && isInFuture(time.instant())) {
            return End.atTime(time.instant().toEpochMilli());
        }
        long version = version(end);
        if (!isStreamingRuntime && version > newestVersion()) {
            throw pastNewest(end);
        }
        return End.atVersion(version);
    }

    private Start firstSnapshot(Setting<Point> named, Snapshot newest) throws IOException {
        if (named.value() instanceof Point.Time time
                && !log.hasCommit(0)
                && time.instant().isBefore(times().first())) {
            return new Start.Gone(outsideHistory(named));
        }
        long version = version(named);
        if (version > newest.version()) {
            throw version > newestVersion() ? pastNewest(named) : named.contradicts(requireNonNull(options.end()));
        }
        return new Start.WithSnapshot(version);
    }

    private Start firstCommit(Setting<Point> start, Snapshot newest) throws IOException {
        long next = newestVersion() + 1;
        if (start.value() instanceof Point.Time time) {
            return firstCommitAt(start, time.instant(), next);
        } else if (start.value() instanceof Point.Version version) {
            if (version.number() > next) {
                throw pastNewest(start);
            } else if (version.number() > newest.version() && newest.version() < next - 1) {
                throw start.contradicts(requireNonNull(options.end()));
            }
            return new Start.AtCommit(version.number(), null);
        }
        return new Start.AtCommit(next, null);
    }

    private Start firstCommitAt(Setting<Point> start, Instant time, long next) throws IOException {
        Long version = times().firstAtOrAfter(time);
        if (version == null) {
            return new Start.AtCommit(next, time.plusNanos(999_999).toEpochMilli());
        }
        if (version > 0 && !log.hasCommit(version - 1) && times().of(version).isAfter(time)) {
            return new Start.Gone(
                    ("The option %s may ask for commits that log cleanup has removed: the earliest that is"
                                    + " left is of version %d, at %s. Start there, or from a snapshot.")
                            .formatted(start, version, times().of(version)));
        }
        return new Start.AtCommit(version, null);
    }

    private long version(Setting<Point> setting) throws IOException {
        if (setting.value() instanceof Point.Version version) {
            return version.number();
        }
        Instant time = ((Point.Time) setting.value()).instant();
        Long version = isInFuture(time) ? null : times().lastAtOrBefore(time);
        if (version == null) {
            throw new DeltaReadException(table.toString(), outsideHistory(setting));
        }
        return version;
    }

    /** The writer's clock may be ahead of this one, so a time that a commit has reached is in the past too. */
    private boolean isInFuture(Instant time) throws IOException {
        return time.isAfter(Instant.now()) && time.isAfter(times().last());
    }

    private boolean isAfterLastCommit(@Nullable Setting<Point> setting) throws IOException {
        return setting != null
                && setting.value() instanceof Point.Time time
                && time.instant().isAfter(times().last());
    }

    private CommitTimes times() throws IOException {
        return log.times(log.snapshot(newestVersion()));
    }

    private String outsideHistory(Setting<Point> setting) throws IOException {
        return "The option %s is outside the table's history, whose commits are from %s to %s. Choose a time from the first commit until now."
                .formatted(setting, times().first(), times().last());
    }

    private DeltaReadException pastNewest(Setting<Point> setting) throws IOException {
        return new DeltaReadException(
                table.toString(),
                "The option %s is past the newest version, %d. Choose that or an earlier one."
                        .formatted(setting, newestVersion()));
    }
}
