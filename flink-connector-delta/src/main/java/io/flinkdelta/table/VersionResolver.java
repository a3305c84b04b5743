package io.flinkdelta.table;

import io.flinkdelta.log.CommitTimes;
import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.storage.Location;
import java.io.IOException;
import java.time.Instant;
import org.apache.flink.table.api.ValidationException;

/** Finds the one version that a table's options name, and refuses options that name more. */
final class VersionResolver {
    private final Location table;
    private final DeltaLog log;
    private final ScanOptions options;
    private final boolean isStreamingRuntime;

    VersionResolver(Location table, DeltaLog log, ScanOptions options, boolean isStreamingRuntime) {
        this.table = table;
        this.log = log;
        this.options = options;
        this.isStreamingRuntime = isStreamingRuntime;
    }

    Snapshot resolve() throws IOException {
        if (options.start() != null) {
            throw needsCommits("The option " + options.start(), "Remove it");
        }
        Setting<Point> end = options.end();
        if (end == null && options.followsLog(isStreamingRuntime)) {
            throw needsCommits(
                    options.mode() == null
                            ? "The streaming runtime"
                            : "The option " + options.mode(),
                    "Set 'scan.mode' to 'bounded'");
        }
        Setting<Point> named = options.snapshot();
        if (named == null) {
            return log.snapshot(end == null ? log.newestVersion() : lastVersion(end));
        }
        long version = named.value() instanceof Point.Version v ? v.number() : versionAt(named);
        if (end != null) {
            long last = lastVersion(end);
            if (last != version) {
                throw last < version
                        ? named.contradicts(end)
                        : needsCommits("The option " + end, "Remove it");
            }
        }
        return log.snapshot(version);
    }

    /** An end that lies ahead is waited for in a stream, and is an error otherwise. */
    private long lastVersion(Setting<Point> end) throws IOException {
        long newest = log.newestVersion();
        boolean liesAhead =
                end.value() instanceof Point.Version version
                        ? version.number() > newest
                        : ((Point.Time) end.value()).instant().isAfter(times().last());
        if (liesAhead && isStreamingRuntime) {
            throw needsCommits("The option " + end, "Name an end that is in the log");
        }
        if (!(end.value() instanceof Point.Version version)) {
            return versionAt(end);
        }
        if (liesAhead) {
            throw new DeltaReadException(
                    table.toString(),
                    "The option %s is past the newest version, %d. Choose that or an earlier one."
                            .formatted(end, newest));
        }
        return version.number();
    }

    private long versionAt(Setting<Point> setting) throws IOException {
        Instant time = ((Point.Time) setting.value()).instant();
        CommitTimes times = times();
        Long version = time.isAfter(times.last()) ? null : times.lastAtOrBefore(time);
        if (version == null) {
            throw new DeltaReadException(
                    table.toString(),
                    "The option %s is outside the table's history. Choose a time from %s to %s."
                            .formatted(setting, times.first(), times.last()));
        }
        return version;
    }

    private CommitTimes times() throws IOException {
        return log.times(log.snapshot(log.newestVersion()));
    }

    private static ValidationException needsCommits(String cause, String remedy) {
        return new ValidationException(
                "%s asks to follow the table's log, and this connector reads only snapshots. %s to read one."
                        .formatted(cause, remedy));
    }
}
