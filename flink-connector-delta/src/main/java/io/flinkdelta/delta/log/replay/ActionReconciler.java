package io.flinkdelta.delta.log.replay;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.log.parse.FileHashSet;
import io.flinkdelta.delta.log.parse.FileHashSet.Hash;
import io.flinkdelta.delta.log.parse.FileHasher;
import io.flinkdelta.delta.table.DeltaTable;
import org.apache.flink.annotation.Internal;

/**
 * Decides which adds are live, given the commits newest first and then the checkpoint ("Action
 * Reconciliation" in the protocol). An add is dead when a newer commit adds its path again, or
 * removes its path with the same deletion vector. Memory grows with the commits, not the table.
 */
@Internal
public final class ActionReconciler {
    private final FileHasher hasher;

    private FileHashSet pathsAddedLater = new FileHashSet();
    private FileHashSet filesRemovedLater = new FileHashSet();
    private FileHashSet pathsAddedHere = new FileHashSet();
    private FileHashSet filesAddedHere = new FileHashSet();
    private FileHashSet filesRemovedHere = new FileHashSet();

    /** The sizes of all the files that the commits add or remove. */
    private final FileHashSet sizes = new FileHashSet();

    private boolean hasRemoveOfUnknownSize;

    public ActionReconciler(DeltaTable table) {
        hasher = new FileHasher(table);
    }

    /** Treats the files with these path hashes as removed. The caller must not use the set afterwards. */
    void exclude(FileHashSet paths) {
        pathsAddedLater = pathsAddedLater.union(paths);
        hasRemoveOfUnknownSize = true;
    }

    /** Whether an add of the checkpoint is live. Such an add cancels nothing, so it is not recorded. */
    boolean isLive(AddFile add) {
        if (pathsAddedLater.isEmpty() && filesRemovedLater.isEmpty()) {
            return true;
        }
        Hash path = hasher.ofPath(add.path());
        return isLive(path, hasher.ofFile(path, add.deletionVector()));
    }

    /**
     * False if no commit names a file of this size. Only metrics may rely on this, because a writer can log a wrong
     * size.
     */
    boolean mayCancel(long size) {
        return hasRemoveOfUnknownSize || sizes.contains(Hash.of(size));
    }

    /** Records an add of the current commit, and returns whether it is live. */
    public boolean add(AddFile add) {
        Hash path = hasher.ofPath(add.path());
        Hash file = hasher.ofFile(path, add.deletionVector());
        sizes.add(Hash.of(add.size()));
        boolean isNewPath = pathsAddedHere.add(path);
        if (filesAddedHere.add(file) && !isNewPath) {
            throw new FormatException("it adds " + add.path() + " with two deletion vectors");
        }
        return isNewPath && isLive(path, file);
    }

    /**
     * Records a remove of the current commit. If a commit removes a file and then adds it, the add wins. The opposite
     * order is refused, because the protocol forbids it and readers disagree on its meaning.
     */
    public void remove(RemoveFile remove) {
        Hash file = hasher.ofFile(hasher.ofPath(remove.path()), remove.deletionVector());
        if (filesAddedHere.contains(file)) {
            throw new FormatException("it adds " + remove.path() + " and then removes it");
        }
        filesRemovedHere.add(file);
        sizes.add(Hash.of(remove.file().size()));
        hasRemoveOfUnknownSize |= remove.file().size() == 0;
    }

    void endCommit() {
        pathsAddedLater = pathsAddedLater.union(pathsAddedHere);
        filesRemovedLater = filesRemovedLater.union(filesRemovedHere);
        pathsAddedHere = new FileHashSet();
        filesAddedHere = new FileHashSet();
        filesRemovedHere = new FileHashSet();
    }

    private boolean isLive(Hash path, Hash file) {
        return !pathsAddedLater.contains(path) && !filesRemovedLater.contains(file);
    }
}
