package io.flinkdelta.delta.log.replay;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.parse.LogFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Notices a table that is replaced in the middle of a replay. The new one has log files of the same names, and the table id
 * is only in some. But while the newest commit is unchanged, all that was opened since is of its table.
 */
final class TableReplacementDetector {
    private final LogFile newest;
    private @Nullable FileInfo seen;
    private boolean needsCheck;

    /** Takes the first file of the replay, and how it was seen, if it was. */
    TableReplacementDetector(LogFile newest, @Nullable FileInfo seen) {
        this.newest = newest;
        this.seen = seen;
    }

    /** A checkpoint alone needs no witness: its files are read by their sizes, and its sidecars have unique names. */
    void beforeOpening(LogFile file) throws IOException {
        if (newest.isCommitOrCompaction()) {
            seen = seen != null ? seen : status();
            needsCheck |= !file.equals(newest);
        }
    }

    void verify() throws IOException {
        if (needsCheck && !requireNonNull(seen).isSameFileAs(status())) {
            // It may only have been copied. After a restart, the table id and the cursor's fingerprint tell.
            throw newest.classify(
                    new IOException("it has changed during the scan, as it does when the table is created again"));
        }
        needsCheck = false;
    }

    private FileInfo status() throws IOException {
        try {
            return newest.status();
        } catch (IOException e) {
            throw newest.classify(e);
        }
    }
}
