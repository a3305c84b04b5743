package io.flinkdelta.log;

import com.fasterxml.jackson.core.JsonParser;
import io.flinkdelta.model.Sidecar;
import io.flinkdelta.storage.DeltaTable;
import io.flinkdelta.storage.FileErrors;
import io.flinkdelta.storage.FileIO;
import io.flinkdelta.storage.Location;
import io.flinkdelta.storage.LogNames;
import io.flinkdelta.storage.Prefetcher;
import io.flinkdelta.storage.StoredFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file of the log that holds actions.
 *
 * @param name relative to {@code _delta_log}, or for a sidecar its path as the log spells it
 * @param size {@link FileIO#UNKNOWN_SIZE} for a commit or a compaction that has not been looked up yet
 * @param commitVersion null unless the file is a commit
 */
record LogFile(
        DeltaTable table,
        Role role,
        String name,
        long size,
        @Nullable Long commitVersion) {
    /** Up to this size, a JSON file may be held in memory. */
    static final int SMALL = 1 << 20;

    private static final String RESTORE = "Restore it, or read an earlier version with 'scan.version'.";

    enum Role {
        COMMIT,
        COMPACTION,
        CHECKPOINT,
        SIDECAR
    }

    static LogFile commit(DeltaTable table, long version, @Nullable StoredFile seen) {
        return seen == null
                ? new LogFile(table, Role.COMMIT, LogNames.commit(version), FileIO.UNKNOWN_SIZE, version)
                : new LogFile(table, Role.COMMIT, seen.name(), seen.size(), version);
    }

    static LogFile compaction(DeltaTable table, long first, long last, @Nullable StoredFile seen) {
        return new LogFile(
                table,
                Role.COMPACTION,
                LogNames.compaction(first, last),
                seen == null ? FileIO.UNKNOWN_SIZE : seen.size(),
                null);
    }

    static LogFile checkpoint(DeltaTable table, String name, long size) {
        return new LogFile(table, Role.CHECKPOINT, name, size, null);
    }

    static LogFile sidecar(DeltaTable table, Sidecar sidecar) {
        return new LogFile(table, Role.SIDECAR, sidecar.path(), sidecar.size(), null);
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
                    : new ParquetActions(this, location(), kinds, columns, Prefetcher.ofLog(table.root())).warmUp();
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
            StoredFile file = lookUp();
            try (InputStream stream = file.size() > SMALL ? null : openStream(file)) {
                return stream == null ? null : stream.readAllBytes();
            }
        } catch (IOException e) {
            throw explain(e);
        }
    }

    JsonParser openJson() throws IOException {
        return Json.parse(new ActionLines(openStream(lookUp())));
    }

    private InputStream openStream(StoredFile file) throws IOException {
        return table.io()
                .openStream(commitVersion != null ? table.logFolder().child(file.name()) : location(), file.size());
    }

    /** Makes a request only if the size is not known yet. */
    private StoredFile lookUp() throws IOException {
        return size != FileIO.UNKNOWN_SIZE ? new StoredFile(name, size, 0) : stat();
    }

    StoredFile stat() throws IOException {
        StoredFile file = commitVersion != null
                ? table.commits().findCommit(commitVersion)
                : table.io().status(location());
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
                ? table.logFolder().child(LogNames.SIDECARS).resolve(name)
                : table.logFolder().child(name);
    }

    IOException explain(Exception failure) {
        String description = switch (role) {
            case COMMIT -> "the commit of version %s (%s)".formatted(commitVersion, name);
            case COMPACTION -> "the log compaction " + name;
            case CHECKPOINT -> "the log checkpoint " + name;
            case SIDECAR -> "the checkpoint sidecar " + name;
        };
        String ifMissing = "Log cleanup may have removed it, or the table was dropped. Restore it, or start"
                + " again from a version that the log still has.";
        return new FileErrors(table, description, ifMissing, RESTORE).explain(failure);
    }
}
