package io.flinkdelta.delta.log.tail;

import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddCdcFile;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.log.parse.ActionReader;
import io.flinkdelta.delta.log.parse.FileHashSet;
import io.flinkdelta.delta.log.parse.FileHasher;
import io.flinkdelta.delta.log.stats.FileStatistics;
import java.io.Closeable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Streams a commit's data-changing adds and removes, and its change files, without duplicates. Owned by one thread. */
@Internal
public final class CommitActionReader implements Closeable {
    private final ActionReader actions;
    private final FileHasher hasher;
    private final FileHashSet added = new FileHashSet();
    private final FileHashSet removed = new FileHashSet();
    private final FileHashSet recorded = new FileHashSet();

    CommitActionReader(ActionReader actions, FileHasher hasher) {
        this.actions = actions;
        this.hasher = hasher;
    }

    /** Returns null at the end. */
    public @Nullable Action next() throws IOException {
        Action action = actions.next();
        while (action != null && !isWanted(action)) {
            action = actions.next();
        }
        return action;
    }

    private boolean isWanted(Action action) {
        if (action instanceof AddFile add) {
            return added.add(hasher.ofPath(add.path())) && add.dataChange();
        } else if (action instanceof RemoveFile remove) {
            return remove.file().dataChange() && removed.add(hasher.ofPath(remove.path()));
        }
        return recorded.add(hasher.ofPath(((AddCdcFile) action).file().path()));
    }

    /** Returns the statistics of the file that {@link #next} has just returned. */
    public FileStatistics statistics() throws IOException {
        return actions.statistics();
    }

    /** Returns how many of the commit's actions of any kind have been read. */
    public long position() {
        return actions.position();
    }

    @Override
    public void close() throws IOException {
        actions.close();
    }
}
