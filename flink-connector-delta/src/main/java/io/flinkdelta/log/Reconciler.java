package io.flinkdelta.log;

import io.flinkdelta.log.KeySet.Hash;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.RemoveFile;
import io.flinkdelta.storage.DeltaTable;

/**
 * Decides which adds are live, given the commits newest first and then the checkpoint ("Action
 * Reconciliation" in the protocol). An add is dead when a newer commit adds its path again, or
 * removes its path with the same deletion vector. Memory grows with the commits, not the table.
 */
final class Reconciler {
    private final FileKeys keys;

    private KeySet pathsAddedLater = new KeySet();
    private KeySet filesRemovedLater = new KeySet();
    private KeySet pathsAddedHere = new KeySet();
    private KeySet filesAddedHere = new KeySet();
    private KeySet filesRemovedHere = new KeySet();

    /** Of all the files that the commits name. */
    private final KeySet sizes = new KeySet();

    private boolean hasRemoveOfUnknownSize;

    Reconciler(DeltaTable table) {
        keys = new FileKeys(table);
    }

    /** Treats the files with these path hashes as dead. It takes the set over. */
    void cancel(KeySet paths) {
        pathsAddedLater = pathsAddedLater.absorb(paths);
        hasRemoveOfUnknownSize = true;
    }

    /** For an add in the checkpoint, which cancels nothing and so need not be remembered. */
    boolean isLive(AddFile add) {
        if (pathsAddedLater.isEmpty() && filesRemovedLater.isEmpty()) {
            return true;
        }
        Hash path = keys.ofPath(add.path());
        return isLive(path, keys.ofFile(path, add.deletionVector()));
    }

    /** False if no commit names a file of this size. Only counts may trust it, as a writer can get a size wrong. */
    boolean mayCancel(long size) {
        return hasRemoveOfUnknownSize || sizes.contains(Hash.of(size));
    }

    /** Takes an add of the current commit, and returns whether it is live. */
    boolean add(AddFile add) {
        Hash path = keys.ofPath(add.path());
        Hash file = keys.ofFile(path, add.deletionVector());
        sizes.add(Hash.of(add.size()));
        boolean isNewPath = pathsAddedHere.add(path);
        if (filesAddedHere.add(file) && !isNewPath) {
            throw new FormatException("it adds " + add.path() + " with two deletion vectors");
        }
        return isNewPath && isLive(path, file);
    }

    /**
     * Takes a remove of the current commit. Where a commit removes a file and then adds it, the add
     * counts. The other order is refused, as readers disagree on it and the protocol forbids it.
     */
    void remove(RemoveFile remove) {
        Hash file = keys.ofFile(keys.ofPath(remove.path()), remove.deletionVector());
        if (filesAddedHere.contains(file)) {
            throw new FormatException("it adds " + remove.path() + " and then removes it");
        }
        filesRemovedHere.add(file);
        sizes.add(Hash.of(remove.file().size()));
        hasRemoveOfUnknownSize |= remove.file().size() == 0;
    }

    void endCommit() {
        pathsAddedLater = pathsAddedLater.absorb(pathsAddedHere);
        filesRemovedLater = filesRemovedLater.absorb(filesRemovedHere);
        pathsAddedHere = new KeySet();
        filesAddedHere = new KeySet();
        filesRemovedHere = new KeySet();
    }

    private boolean isLive(Hash path, Hash file) {
        return !pathsAddedLater.contains(path) && !filesRemovedLater.contains(file);
    }
}
