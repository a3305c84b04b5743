package io.flinkdelta.log;

import com.fasterxml.jackson.core.JsonParser;
import io.flinkdelta.model.Sidecar;
import io.flinkdelta.storage.FileErrors;
import io.flinkdelta.storage.Location;
import io.flinkdelta.storage.Prefetcher;
import io.flinkdelta.storage.StoredFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file of actions.
 *
 * @param size {@link #UNKNOWN_SIZE} for a commit or a compaction that has to be looked up
 */
record LogFile(Location table, Role role, String name, long size) {
    /** Up to this size, a JSON file may be held in memory. */
    static final int SMALL = 1 << 20;

    static final long UNKNOWN_SIZE = -1;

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

    static LogFile commit(Location table, long version, @Nullable StoredFile seen) {
        return new LogFile(table, Role.COMMIT, LogNames.commit(version), seen == null ? UNKNOWN_SIZE : seen.size());
    }

    static LogFile compaction(Location table, LogSegment.Compaction range, @Nullable StoredFile seen) {
        String name = LogNames.compaction(range.first(), range.last());
        return new LogFile(table, Role.COMPACTION, name, seen == null ? UNKNOWN_SIZE : seen.size());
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
            return isJson()
                    ? new JsonActions(this, openJson(), kinds, columns)
                    : new ParquetActions(this, location(), kinds, columns, Prefetcher.ofLog(table)).warmUp();
        } catch (IOException | RuntimeException e) {
            throw explain(e);
        }
    }

    /** The same, for a file that waits for its turn. Null for a large JSON file, which would hold a connection meanwhile. */
    @Nullable ActionReader openEarly(Set<ActionKind> kinds, List<StatisticsColumn> columns) throws IOException {
        if (!isJson()) {
            return open(kinds, columns);
        }
        byte[] bytes = fetchIfSmall();
        return bytes == null ? null : open(bytes, kinds, columns);
    }

    /** Takes the bytes of a JSON file. */
    ActionReader open(byte[] bytes, Set<ActionKind> kinds, List<StatisticsColumn> columns) throws IOException {
        try {
            return new JsonActions(this, Json.MAPPER.createParser(bytes), kinds, columns);
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** Returns null if it has more than {@link #SMALL} bytes. */
    byte @Nullable [] fetchIfSmall() throws IOException {
        try {
            long bytes = size != UNKNOWN_SIZE ? size : stat().size();
            try (InputStream stream = bytes > SMALL ? null : location().open(bytes)) {
                return stream == null ? null : stream.readAllBytes();
            }
        } catch (IOException e) {
            throw explain(e);
        }
    }

    JsonParser openJson() throws IOException {
        return Json.parse(new ActionLines(location().open(size != UNKNOWN_SIZE ? size : stat().size())));
    }

    StoredFile stat() throws IOException {
        StoredFile file = location().stat();
        if (file == null) {
            throw new FileNotFoundException(location().toString());
        }
        return file;
    }

    private boolean isJson() {
        return name.endsWith(".json");
    }

    private Location location() {
        return role == Role.SIDECAR
                ? folder(table).child(LogNames.SIDECARS).resolve(name)
                : folder(table).child(name);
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
