package io.flinkdelta.table;

import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.storage.Location;
import java.io.IOException;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The one version that a table's options name, or else its newest. */
@Internal
public record NamedSnapshot(Location table, DeltaLog log, Snapshot snapshot) {
    /** Takes the zone of the times in the options that have no offset. */
    public static NamedSnapshot of(Map<String, String> typed, ZoneId sessionZone) {
        return of(TableSources.parse(typed, List.of(), sessionZone), null);
    }

    /** The version that the statement which Flink is translating reads. */
    public static NamedSnapshot inStatement(Map<String, String> typed, Session session) {
        ScanOptions options = TableSources.parse(typed, List.of(), session.zone());
        boolean namesVersion = options.snapshot() != null && options.snapshot().value() instanceof Point.Version;
        return of(options, namesVersion ? null : session);
    }

    private static NamedSnapshot of(ScanOptions options, @Nullable Session sharing) {
        Location table = TablePaths.locate(options.path());
        DeltaLog log = new DeltaLog(table, options.useChecksums());
        try {
            Long newest = sharing == null ? null : StatementVersions.newest(sharing, table, log::newestVersion);
            return new NamedSnapshot(
                    table, log, new VersionResolver(table, log, options, false, newest).namedSnapshot());
        } catch (IOException e) {
            throw TablePaths.logFailure(table, e);
        }
    }

    /** The options with this version in place of all that says which versions to read. */
    public Map<String, String> pin(Map<String, String> typed) {
        Map<String, String> pinned = new HashMap<>(typed);
        EnumSet.range(Option.VERSION, Option.ENDING_TIMESTAMP)
                .forEach(option -> option.spellings().forEach(pinned::remove));
        pinned.put(Option.VERSION.key(), Long.toString(snapshot.version()));
        return pinned;
    }
}
