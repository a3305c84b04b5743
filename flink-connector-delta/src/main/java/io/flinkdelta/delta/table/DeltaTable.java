package io.flinkdelta.delta.table;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.Location;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table, and the means to read it. It travels in the job graph, and is never part of stored state.
 *
 * @param root the folder that holds {@code _delta_log}. Relative paths in the log start here
 * @param usesChecksums whether a version's metadata and protocol may be taken from its {@code .crc} file
 * @param name the table's full name in a catalog service, or null if it is found by its path
 */
@Internal
public record DeltaTable(
        Location root,
        FileIO io,
        CommitSource commits,
        boolean usesChecksums,
        @Nullable String name) implements Serializable {
    /** A table whose commits are all in its {@code _delta_log} folder. */
    public static DeltaTable atPath(Location root, FileIO io) {
        return new DeltaTable(root, io, new LogFolder(io, root.child(LogFileNames.FOLDER)), true, null);
    }

    /** Returns this table with the commits that a catalog has ratified. */
    public DeltaTable managedBy(CommitCatalog catalog) {
        return new DeltaTable(
                root, io, new CatalogCommits(catalog, new LogFolder(io, logFolder())), usesChecksums, name);
    }

    public DeltaTable withName(String fullName) {
        return new DeltaTable(root, io, commits, usesChecksums, fullName);
    }

    /** The name in a catalog service, or else the name of the root folder. */
    public String shortName() {
        return name != null ? name : root.name();
    }

    /** Whether a folder is the root of a table. The table need not be readable. */
    public static boolean existsAt(Location root, FileIO io) throws IOException {
        return io.isFolder(root.child(LogFileNames.FOLDER));
    }

    public DeltaTable withChecksums(boolean enabled) {
        return new DeltaTable(root, io, commits, enabled, name);
    }

    public Location logFolder() {
        return root.child(LogFileNames.FOLDER);
    }

    /** Finds the file at a path from the log. If the path is invalid, the error blames the log and not the file. */
    public Location resolve(String logPath) {
        try {
            return root.resolve(logPath);
        } catch (IllegalArgumentException e) {
            throw new UnsupportedException(
                    "what the log has for it is " + e.getMessage(), "Repair the log, or read a version without it.");
        }
    }

    /**
     * Creates an error that names this table. The problem is whole sentences that give the version or file, the cause
     * and the remedy.
     */
    public DeltaReadException error(String problem) {
        return error(problem, null);
    }

    public DeltaReadException error(String problem, @Nullable Throwable cause) {
        return new DeltaReadException(toString(), problem, cause);
    }

    /** The root without credentials, and any name, for messages. */
    @Override
    public String toString() {
        return name == null ? root.toString() : root + " (" + name + ")";
    }
}
