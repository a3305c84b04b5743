package io.flinkdelta.delta.table;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.actions.Metadata;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A version and the table id that it had. If the log now has another id for that version, the table was dropped and
 * created again. The id alone is not enough, because {@code REPLACE TABLE} changes the id while the log continues.
 *
 * @param commitSize the size of the version's commit when it was read, if known. A commit that is written in place can
 *     grow afterwards
 */
@Internal
public record TableIdentity(
        long version, String tableId, @Nullable Long commitSize) {
    public TableIdentity(long version, String tableId) {
        this(version, tableId, null);
    }

    /** Records the size of the version's commit, unless a size is already known. */
    public TableIdentity withCommit(@Nullable FileInfo commit) {
        return commitSize != null || commit == null ? this : new TableIdentity(version, tableId, commit.size());
    }

    /** Fails if the version's commit now has another size than when it was read. */
    public void checkCommit(DeltaTable table, @Nullable FileInfo found) {
        if (commitSize != null && found != null && found.size() != commitSize) {
            throw table.error(
                    ("The commit of version %d had %d bytes when the job read it, and has been rewritten to %d. Its writer had not"
                                    + " finished it, or the table was created again, so the job's rows are not the table's. Start the job"
                                    + " without its state, into an emptied sink.")
                            .formatted(version, commitSize, found.size()));
        }
    }

    /** Fails if the metadata that the log now has for this version belongs to another table. */
    public void checkTableId(DeltaTable table, Metadata found) {
        if (!found.id().equals(tableId)) {
            throw table.error(("The query was planned for table id %s, but version %d has id %s: the table was"
                            + " dropped and created again. Submit the query again. If this recurs, the checksum"
                            + " file is a leftover: set 'log.checksum.enabled' to 'false'.")
                    .formatted(tableId, version, found.id()));
        }
    }
}
