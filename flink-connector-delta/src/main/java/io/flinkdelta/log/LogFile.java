package io.flinkdelta.log;

import io.flinkdelta.model.Sidecar;
import io.flinkdelta.storage.FileErrors;
import io.flinkdelta.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * A file of actions.
 *
 * @param size known only for the files of a checkpoint, as only Parquet needs it
 */
record LogFile(Location table, Role role, String name, long size) {
    private static final String RESTORE = "Restore it, or read an earlier version with 'scan.version'.";

    enum Role {
        COMMIT,
        COMPACTION,
        CHECKPOINT,
        SIDECAR
    }

    static Location folder(Location table) {
        return table.child("_delta_log");
    }

    static LogFile commit(Location table, long version) {
        return new LogFile(table, Role.COMMIT, LogNames.commit(version), -1);
    }

    static LogFile compaction(Location table, LogSegment.Compaction range) {
        return new LogFile(table, Role.COMPACTION, LogNames.compaction(range.first(), range.last()), -1);
    }

    static LogFile checkpoint(Location table, LogSegment.Part part) {
        return new LogFile(table, Role.CHECKPOINT, part.name(), part.size());
    }

    static LogFile sidecar(Location table, Sidecar sidecar) {
        return new LogFile(table, Role.SIDECAR, sidecar.path(), sidecar.size());
    }

    /** Whether it comes after the checkpoint, so that its actions can cancel older ones. */
    boolean isTail() {
        return role == Role.COMMIT || role == Role.COMPACTION;
    }

    /** Opens it for the given kinds of action; others are stepped over. */
    ActionReader open(Set<ActionKind> kinds) throws IOException {
        return open(kinds, List.of());
    }

    /** The same, with the columns that {@link ActionKind#STATISTICS} is about. */
    ActionReader open(Set<ActionKind> kinds, List<StatisticsColumn> columns) throws IOException {
        try {
            Location location = role == Role.SIDECAR
                    ? folder(table).child(LogNames.SIDECARS).resolve(name)
                    : folder(table).child(name);
            return name.endsWith(".json")
                    ? new JsonActions(this, Json.open(location), kinds, columns)
                    : new ParquetActions(this, location, kinds, columns);
        } catch (IOException | RuntimeException e) {
            throw explain(e);
        }
    }

    IOException explain(Exception failure) {
        String description = switch (role) {
            case COMMIT -> "the commit of version %s (%s)".formatted(Long.parseLong(name, 0, 20, 10), name);
            case COMPACTION -> "the log compaction " + name;
            case CHECKPOINT -> "the log checkpoint " + name;
            case SIDECAR -> "the checkpoint sidecar " + name;
        };
        String ifMissing = "Log cleanup may have removed it, or the table was dropped. Restore it, or start"
                + " again from a version that the log still has.";
        return new FileErrors(table, description, ifMissing, RESTORE).explain(failure);
    }
}
