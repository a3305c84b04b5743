package io.flinkdelta.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.log.KeySet.Hash;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.DeletionVector;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.RemoveFile;
import io.flinkdelta.storage.Location;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/**
 * Decides which adds are live, given the commits newest first and then the checkpoint ("Action
 * Reconciliation" in the protocol). An add is dead when a newer commit adds its path again, or
 * removes its path with the same deletion vector. Memory grows with the commits, not the table.
 */
final class Reconciler {
    private final Location table;
    private final MessageDigest sha256;

    private KeySet pathsAddedLater = new KeySet();
    private KeySet filesRemovedLater = new KeySet();
    private KeySet pathsAddedHere = new KeySet();
    private KeySet filesAddedHere = new KeySet();
    private KeySet filesRemovedHere = new KeySet();

    Reconciler(Location table) {
        this.table = table;
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    /** For an add in the checkpoint, which cancels nothing and so need not be remembered. */
    boolean isLive(AddFile add) {
        if (pathsAddedLater.isEmpty() && filesRemovedLater.isEmpty()) {
            return true;
        }
        Hash path = pathKey(add.path());
        return isLive(path, fileKey(path, add.deletionVector()));
    }

    /** Takes an add of the current commit, and returns whether it is live. */
    boolean add(AddFile add) {
        Hash path = pathKey(add.path());
        Hash file = fileKey(path, add.deletionVector());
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
        Hash file = fileKey(pathKey(remove.path()), remove.deletionVector());
        if (filesAddedHere.contains(file)) {
            throw new FormatException("it adds " + remove.path() + " and then removes it");
        }
        filesRemovedHere.add(file);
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

    private Hash pathKey(String logPath) {
        return hash(table.identify(logPath));
    }

    private Hash fileKey(Hash path, @Nullable DeletionVector vector) {
        return vector == null ? path : hash(path.high() + "/" + path.low() + "\0" + vector.uniqueId());
    }

    private Hash hash(String text) {
        ByteBuffer digest = ByteBuffer.wrap(sha256.digest(text.getBytes(UTF_8)));
        return new Hash(digest.getLong(), digest.getLong());
    }
}
