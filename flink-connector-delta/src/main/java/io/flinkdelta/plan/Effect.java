package io.flinkdelta.plan;

import io.flinkdelta.log.Commit;
import io.flinkdelta.log.CommitFiles;
import io.flinkdelta.model.Action;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.DeletionVector;
import io.flinkdelta.model.RemoveFile;
import java.io.IOException;
import java.util.List;

/** What a commit does to the rows in the partitions that a query reads. */
enum Effect {
    /** If anything. */
    APPENDS,
    /** It removes files, or grows their deletion vectors, and adds no row. */
    DELETES,
    /** It takes rows away and adds some, which may be the same ones. */
    REWRITES;

    /** Tells whether a file is in one of those partitions. */
    interface Scope {
        boolean includes(Action file) throws IOException;
    }

    static Effect of(Commit commit, Scope scope) throws IOException {
        boolean takes = false;
        boolean adds = false;
        try (CommitFiles files = commit.files(List.of())) {
            for (Action action = files.next(); action != null && !(takes && adds); action = files.next()) {
                if (action instanceof RemoveFile remove && !takes) {
                    Commit.Counterpart add = commit.addOf(remove);
                    takes = (add == null || !CommitListing.isSame(add.vector(), remove.deletionVector()))
                            && scope.includes(remove);
                } else if (action instanceof AddFile add && !adds) {
                    adds = mayAddRows(commit, add) && scope.includes(add);
                }
            }
        }
        return takes ? (adds ? REWRITES : DELETES) : APPENDS;
    }

    /** Only RESTORE puts a vector in the place of one that it does not include. */
    private static boolean mayAddRows(Commit commit, AddFile add) {
        Commit.Counterpart remove = commit.removeOf(add);
        if (remove == null) {
            return true;
        }
        DeletionVector before = remove.vector();
        DeletionVector now = add.deletionVector();
        if (before == null || CommitListing.isSame(before, now)) {
            return false;
        }
        return now == null
                || now.cardinality() < before.cardinality()
                || commit.info().isRestore();
    }
}
