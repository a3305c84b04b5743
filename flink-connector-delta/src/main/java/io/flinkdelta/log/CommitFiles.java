package io.flinkdelta.log;

import io.flinkdelta.model.Action;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.ChangeFile;
import io.flinkdelta.model.RemoveFile;
import java.io.Closeable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Streams the adds and removes that change a commit's data, and its change files, each once. Owned by one thread. */
@Internal
public final class CommitFiles implements Closeable {
    private final ActionReader actions;
    private final FileKeys keys;
    private final KeySet added = new KeySet();
    private final KeySet removed = new KeySet();
    private final KeySet recorded = new KeySet();

    CommitFiles(ActionReader actions, FileKeys keys) {
        this.actions = actions;
        this.keys = keys;
    }

    /** Returns null at the end. */
    public @Nullable Action next() throws IOException {
        Action action = actions.next();
        while (action != null && !counts(action)) {
            action = actions.next();
        }
        return action;
    }

    private boolean counts(Action action) {
        if (action instanceof AddFile add) {
            return added.add(keys.ofPath(add.path())) && add.dataChange();
        } else if (action instanceof RemoveFile remove) {
            return remove.file().dataChange() && removed.add(keys.ofPath(remove.path()));
        }
        return recorded.add(keys.ofPath(((ChangeFile) action).file().path()));
    }

    /** Those of the file that {@link #next} has just returned. */
    public FileStatistics statistics() throws IOException {
        return actions.statistics();
    }

    /** How many of the commit's actions, of any kind, have been passed. */
    public long position() {
        return actions.position();
    }

    @Override
    public void close() throws IOException {
        actions.close();
    }
}
