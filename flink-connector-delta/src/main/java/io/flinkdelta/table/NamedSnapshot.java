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

/** The one version that a table's options name, or else its newest. */
@Internal
public record NamedSnapshot(Location table, DeltaLog log, Snapshot snapshot, ZoneId partitionZone) {
    public static NamedSnapshot of(Map<String, String> typed) {
        ScanOptions options = TableSources.parse(typed, List.of());
        Location table = TablePaths.locate(options.path());
        DeltaLog log = new DeltaLog(table, options.useChecksums());
        try {
            Snapshot snapshot = new VersionResolver(table, log, options, false).namedSnapshot();
            return new NamedSnapshot(table, log, snapshot, options.partitionZone());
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
