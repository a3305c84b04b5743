package io.flinkdelta.log;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.storage.StoredFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Notices a table that is replaced in the middle of a replay. The new one has log files of the same names, and the table id
 * is only in some. But while the newest commit is unchanged, all that was opened since is of its table.
 */
final class ReplayWitness {
    private final LogFile newest;
    private @Nullable StoredFile seen;
    private boolean isDue;

    /** Takes the first file of the replay, and how it was seen, if it was. */
    ReplayWitness(LogFile newest, @Nullable StoredFile seen) {
        this.newest = newest;
        this.seen = seen;
    }

    /** A checkpoint alone needs no witness: its files are read by their sizes, and its sidecars have unique names. */
    void beforeOpening(LogFile file) throws IOException {
        if (newest.isTail()) {
            seen = seen != null ? seen : look();
            isDue |= !file.equals(newest);
        }
    }

    void verify() throws IOException {
        if (isDue && !requireNonNull(seen).isUnchangedIn(look())) {
            // It may only have been copied. After a restart, the table id and the cursor's fingerprint tell.
            throw newest.explain(
                    new IOException("it has changed during the scan, as it does when the table is created again"));
        }
        isDue = false;
    }

    private StoredFile look() throws IOException {
        try {
            return newest.stat();
        } catch (IOException e) {
            throw newest.explain(e);
        }
    }
}
