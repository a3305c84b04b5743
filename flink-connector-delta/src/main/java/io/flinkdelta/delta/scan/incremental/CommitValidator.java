package io.flinkdelta.delta.scan.incremental;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.log.tail.Commit;
import io.flinkdelta.delta.log.tail.LiveFileIndex;
import io.flinkdelta.delta.log.tail.MetadataTracker;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks a changelog's commits against the table's live files. The live files are listed at the first commit, and are
 * not part of the stored state. Owned by one thread at a time.
 */
final class CommitValidator {
    private static final Logger LOG = LoggerFactory.getLogger(CommitValidator.class);
    private static final LiveFileIndex.Outcome UNCHECKED = new LiveFileIndex.Outcome(true, false);

    private final DeltaTable table;
    private @Nullable LiveFileIndex index;

    /** The oldest version whose files can be listed. Log cleanup has removed the earlier ones. */
    private long oldestVersion;

    CommitValidator(DeltaTable table) {
        this.table = table;
    }

    /** Call it for every commit in order, with the table's metadata before that commit. */
    LiveFileIndex.Outcome check(Commit commit, MetadataTracker before) throws IOException {
        long version = commit.version() - 1;
        if (index == null && version < 0) {
            index = new LiveFileIndex(table);
        } else if (index == null && version >= oldestVersion) {
            index = load(version, before);
        }
        return index == null ? UNCHECKED : index.apply(commit);
    }

    private @Nullable LiveFileIndex load(long version, MetadataTracker before) throws IOException {
        LogSegment segment;
        try {
            segment = DeltaLog.segment(table, version);
        } catch (DeltaReadException e) {
            oldestVersion = Objects.requireNonNullElse(new DeltaLog(table).oldestVersion(), 0L);
            if (oldestVersion <= version) {
                throw e;
            }
            LOG.warn(
                    "Commits up to version {} of the Delta table at {} cannot be checked against its files. {}",
                    oldestVersion,
                    table,
                    e.problem());
            return null;
        }
        try (LiveFiles files = new LiveFiles(table, segment, before.tableId(), true, null)) {
            return LiveFileIndex.of(table, files);
        }
    }
}
