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

    /** Faults of the table come before the refusal, as no change of options would get past them. */
    Snapshot resolve() throws IOException {
        Setting<Point> named = options.snapshot();
        Setting<Point> end = options.end();
        Long first = named == null ? null : version(named);
        boolean isOpenEnded =
                end == null ? options.followsLog(isStreamingRuntime) : isStreamingRuntime && liesAhead(end);
        long last;
        if (end != null && !isOpenEnded) {
            last = lastVersion(end);
        } else {
            last = first == null || isOpenEnded ? log.newestVersion() : first;
        }
        if (named != null && end != null && first != null && first > last) {
            throw named.contradicts(end);
        }
        Snapshot snapshot = log.snapshot(last);

        if (options.start() != null) {
            throw needsCommits("The option " + options.start(), "Remove it");
        } else if (end != null && (isOpenEnded || (first != null && first < last))) {
            throw needsCommits("The option " + end, "Remove it");
        } else if (isOpenEnded) {
            String cause = options.mode() == null ? "The streaming runtime" : "The option " + options.mode();
            throw needsCommits(cause, "Set 'scan.mode' to 'bounded'");
        }
        return snapshot;
    }

    private boolean liesAhead(Setting<Point> end) throws IOException {
        return end.value() instanceof Point.Time time
                ? time.instant().isAfter(times().last())
                : version(end) > log.newestVersion();
    }

    private long lastVersion(Setting<Point> end) throws IOException {
        long version = version(end);
        if (version > log.newestVersion()) {
            throw new DeltaReadException(
                    table.toString(),
                    "The option %s is past the newest version, %d. Choose that or an earlier one."
                            .formatted(end, log.newestVersion()));
        }
        return version;
    }

    private long version(Setting<Point> setting) throws IOException {
        if (setting.value() instanceof Point.Version version) {
            return version.number();
        }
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
