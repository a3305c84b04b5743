package io.flinkdelta.delta.scan.incremental;

import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.log.tail.Commit;
import io.flinkdelta.delta.log.tail.CommitActionReader;
import java.io.IOException;
import java.util.List;

/** What a commit does to the rows in the partitions that a query reads. */
enum CommitChangeType {
    /** The commit removes no rows. It may add none either. */
    APPENDS,
    /** The commit removes files or extends their deletion vectors, and adds no rows. */
    DELETES,
    /** The commit both removes and adds rows, which may be the same rows. */
    REWRITES;

    /** Tests whether a file is in a partition that the query reads. */
    interface PartitionScope {
        boolean includes(Action file) throws IOException;
    }

    static CommitChangeType of(Commit commit, PartitionScope scope) throws IOException {
        boolean removes = false;
        boolean adds = false;
        try (CommitActionReader files = commit.files(List.of())) {
            for (Action action = files.next(); action != null && !(removes && adds); action = files.next()) {
                if (action instanceof RemoveFile remove && !removes) {
                    Commit.PairedAction add = commit.addOf(remove);
                    removes = (add == null || !DeletionVector.isSame(add.vector(), remove.deletionVector()))
                            && scope.includes(remove);
                } else if (action instanceof AddFile add && !adds) {
                    adds = mayAddRows(commit, add) && scope.includes(add);
                }
            }
        }
        return removes ? (adds ? REWRITES : DELETES) : APPENDS;
    }

    /**
     * A new deletion vector normally includes the old one, and so adds no rows. Only RESTORE can bring deleted rows
     * back.
     */
    private static boolean mayAddRows(Commit commit, AddFile add) {
        Commit.PairedAction remove = commit.removeOf(add);
        if (remove == null) {
            return true;
        }
        DeletionVector before = remove.vector();
        DeletionVector now = add.deletionVector();
        if (before == null || DeletionVector.isSame(before, now)) {
            return false;
        }
        return now == null
                || now.cardinality() < before.cardinality()
                || commit.info().isRestore();
    }
}
