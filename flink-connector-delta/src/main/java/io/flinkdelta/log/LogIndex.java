package io.flinkdelta.log;

import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.storage.Location;
import io.flinkdelta.storage.StoredFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which log files exist, with as few requests as it can. It remembers each answer, so it
 * serves one planning pass, on one thread.
 *
 * <p>Flink can only list a whole folder. So where {@code _last_checkpoint} gives a foothold, later
 * commits are probed by name.
 */
final class LogIndex {
    /**
     * How many names past the apparent end are probed, so that a gap is not taken for the end.
     * Writers checkpoint every ten commits by default, so this covers all that a fresh hint lacks.
     */
    static final int LOOKAHEAD = 10;

    private final Location table;
    private final Location folder;
    private final Map<Long, Optional<StoredFile>> probed = new HashMap<>();
    private boolean hintWasRead;
    private @Nullable CheckpointHint hint;
    private @Nullable LogListing listing;

    LogIndex(Location table) {
        this.table = table;
        this.folder = LogFile.folder(table);
    }

    Location table() {
        return table;
    }

    Location folder() {
        return folder;
    }

    @Nullable CheckpointHint hint() {
        if (!hintWasRead) {
            hint = CheckpointHint.read(folder);
            hintWasRead = true;
        }
        return hint;
    }

    boolean isListed() {
        return listing != null;
    }

    LogListing listingOrNone() throws IOException {
        if (listing == null) {
            listing = new LogListing(folder.list());
        }
        return listing;
    }

    /** Lists the log, and fails if there is none. */
    LogListing listing() throws IOException {
        if (listingOrNone().isEmpty()) {
            throw error("There is no _delta_log folder with commits in it. Set 'path' to the table's"
                    + " root, the folder that holds _delta_log.");
        }
        return listingOrNone();
    }

    /**
     * A commit that a listing lacks is probed too: a listing can miss a file that is being added.
     */
    @Nullable StoredFile commit(long version) throws IOException {
        StoredFile listed = listing == null ? null : listing.commits.get(version);
        if (listed != null) {
            return listed;
        }
        Optional<StoredFile> known = probed.get(version);
        if (known == null) {
            known = Optional.ofNullable(folder.child(LogNames.commit(version)).stat());
            probed.put(version, known);
        }
        return known.orElse(null);
    }

    long newestVersion() throws IOException {
        CheckpointHint foothold = hint();
        // Cleanup removes the oldest commits first, so if this one is there, so are the later ones.
        if (isListed() || foothold == null || commit(foothold.version()) == null) {
            return listing().newestVersion();
        }
        long newest = endOfRun(foothold.version());
        for (long ahead = newest + 2; ahead <= newest + LOOKAHEAD; ahead++) {
            if (commit(ahead) != null) {
                return listing().newestVersion();
            }
        }
        return newest;
    }

    /** A commit, at or after an existing one, whose successor is absent; in logarithmic probes. */
    long endOfRun(long existing) throws IOException {
        long version = existing;
        long step = 1;
        for (; commit(version + step) != null; step *= 2) {
            version += step;
        }
        for (step /= 2; step > 0; step /= 2) {
            version += commit(version + step) != null ? step : 0;
        }
        return version;
    }

    DeltaReadException error(String problem) {
        return new DeltaReadException(table.toString(), problem);
    }
}
