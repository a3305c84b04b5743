package io.flinkdelta.delta.log.replay;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.parse.LogFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Detects a table that is dropped and created again during a replay. The new table has log files with the same names,
 * and only some log files hold the table id. But as long as the newest commit is unchanged, every file opened since
 * belongs to the same table.
 */
final class TableReplacementDetector {
    private final LogFile newest;
    private @Nullable FileInfo seen;
    private boolean needsCheck;

    /** {@code newest} is the replay's first file, and {@code seen} is its status from planning, if known. */
    TableReplacementDetector(LogFile newest, @Nullable FileInfo seen) {
        this.newest = newest;
        this.seen = seen;
    }

    /**
     * A replay of only a checkpoint needs no check: its files must have their listed sizes, and its sidecars have
     * unique names.
     */
    void beforeOpening(LogFile file) throws IOException {
        if (newest.isCommitOrCompaction()) {
            seen = seen != null ? seen : status();
            needsCheck |= !file.equals(newest);
        }
    }

    void verify() throws IOException {
        if (needsCheck && !newest.table().commits().isSameCommit(requireNonNull(seen), status())) {
            // The table may only have been copied, so this is a storage failure. After the restart, the table id and
            // the position's fingerprint decide.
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
