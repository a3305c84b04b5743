package io.flinkdelta.delta.log.parse;

import com.fasterxml.jackson.core.JsonParser;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.delta.actions.Sidecar;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.FileErrors;
import io.flinkdelta.delta.table.LogFileNames;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A file of the log that holds actions.
 *
 * @param name relative to {@code _delta_log}, or for a sidecar its path as the log spells it
 * @param size {@link FileIO#UNKNOWN_SIZE} for a commit or a compaction that has not been looked up yet
 * @param commitVersion null unless the file is a commit
 */
@Internal
public record LogFile(
        DeltaTable table,
        Role role,
        String name,
        long size,
        @Nullable Long commitVersion) {
    /** Up to this size, a JSON file may be held in memory. */
    private static final int MAX_BUFFERED_BYTES = 1 << 20;

    private static final String RESTORE = "Restore it, or read an earlier version with 'scan.version'.";

    public enum Role {
        COMMIT,
        COMPACTION,
        CHECKPOINT,
        SIDECAR
    }

    public static LogFile commit(DeltaTable table, long version, @Nullable FileInfo seen) {
        return seen == null
                ? new LogFile(table, Role.COMMIT, LogFileNames.commit(version), FileIO.UNKNOWN_SIZE, version)
                : new LogFile(table, Role.COMMIT, seen.name(), seen.size(), version);
    }

    public static LogFile compaction(DeltaTable table, long first, long last, @Nullable FileInfo seen) {
        return new LogFile(
                table,
                Role.COMPACTION,
                LogFileNames.compaction(first, last),
                seen == null ? FileIO.UNKNOWN_SIZE : seen.size(),
                null);
    }

    public static LogFile checkpoint(DeltaTable table, String name, long size) {
        return new LogFile(table, Role.CHECKPOINT, name, size, null);
    }

    public static LogFile sidecar(DeltaTable table, Sidecar sidecar) {
        return new LogFile(table, Role.SIDECAR, sidecar.path(), sidecar.size(), null);
    }

    /** Whether the file is newer than the log checkpoint, so that its actions can cancel older ones. */
    public boolean isCommitOrCompaction() {
        return role == Role.COMMIT || role == Role.COMPACTION;
    }

    /** Opens the file for the given kinds of action. Other actions are skipped. */
    public ActionReader open(Set<ActionKind> kinds) throws IOException {
        return open(kinds, List.of());
    }

    /** Opens the file, with the columns for which {@link ActionKind#STATISTICS} is requested. */
    public ActionReader open(Set<ActionKind> kinds, List<StatisticsColumn> columns) throws IOException {
        try {
            return isJson()
                    ? new JsonActionReader(this, openJson(), kinds, columns)
                    : new ParquetActionReader(this, location(), kinds, columns, Prefetcher.forLog(table.root()))
                            .prefetch();
        } catch (IOException | RuntimeException e) {
            throw classify(e);
        }
    }

    /**
     * Opens a file that will be read later. Returns null for a large JSON file, which would hold a connection while it
     * waits.
     */
    @Nullable ActionReader openEarly(Set<ActionKind> kinds, List<StatisticsColumn> columns) throws IOException {
        if (!isJson()) {
            return open(kinds, columns);
        }
        byte[] bytes = fetchIfSmall();
        return bytes == null ? null : open(bytes, kinds, columns);
    }

    /**
     * The bytes to budget for fetching this file early. It is a guess if the size is unknown, or the file is Parquet.
     */
    public long prefetchedBytes() {
        return size == FileIO.UNKNOWN_SIZE
                ? MAX_BUFFERED_BYTES / 4
                : isJson() ? Math.min(size, MAX_BUFFERED_BYTES) : MAX_BUFFERED_BYTES;
    }

    /** Reads a JSON file from bytes that have already been fetched. */
    public ActionReader open(byte[] bytes, Set<ActionKind> kinds, List<StatisticsColumn> columns) throws IOException {
        try {
            return new JsonActionReader(this, LogJson.MAPPER.createParser(bytes), kinds, columns);
        } catch (IOException e) {
            throw classify(e);
        }
    }

    /** Fetches the whole file, or returns null if it is larger than {@link #MAX_BUFFERED_BYTES}. */
    public byte @Nullable [] fetchIfSmall() throws IOException {
        try {
            FileInfo file = lookUp();
            try (InputStream stream = file.size() > MAX_BUFFERED_BYTES ? null : openStream(file)) {
                return stream == null ? null : stream.readAllBytes();
            }
        } catch (IOException e) {
            throw classify(e);
        }
    }

    public JsonParser openJson() throws IOException {
        return LogJson.parse(new LineLengthLimiter(openStream(lookUp())));
    }

    private InputStream openStream(FileInfo file) throws IOException {
        return commitVersion != null
                ? table.commits().open(commitVersion, file)
                : table.io().openStream(location(), file.size());
    }

    /** Makes a request only if the size is not known yet. */
    private FileInfo lookUp() throws IOException {
        return size != FileIO.UNKNOWN_SIZE ? new FileInfo(name, size, 0) : status();
    }

    public FileInfo status() throws IOException {
        FileInfo file = commitVersion != null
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
                ? table.logFolder().child(LogFileNames.SIDECARS).resolve(name)
                : table.logFolder().child(name);
    }

    public IOException classify(Exception failure) {
        String description = switch (role) {
            case COMMIT -> "the commit of version %s (%s)".formatted(commitVersion, name);
            case COMPACTION -> "the log compaction " + name;
            case CHECKPOINT -> "the log checkpoint " + name;
            case SIDECAR -> "the checkpoint sidecar " + name;
        };
        String ifMissing = "Log cleanup may have removed it, or the table was dropped. Restore it, or start"
                + " again from a version that the log still has.";
        return new FileErrors(table, description, ifMissing, RESTORE).classify(failure);
    }
}
