package io.flinkdelta.delta.log.tail;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddCdcFile;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.CommitInfo;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.Protocol;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.log.parse.ActionKind;
import io.flinkdelta.delta.log.parse.ActionReader;
import io.flinkdelta.delta.log.parse.FileHashSet;
import io.flinkdelta.delta.log.parse.FileHashSet.Hash;
import io.flinkdelta.delta.log.parse.FileHasher;
import io.flinkdelta.delta.log.parse.LogFile;
import io.flinkdelta.delta.log.replay.ActionReconciler;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * One commit, as a stream reads it. The commit has been read once, to learn what it does as a whole. Only hashes of its
 * paths are kept, and {@link #files} streams the file actions again. Owned by one thread.
 */
@Internal
public final class Commit {
    private final LogFile file;
    private final long version;
    private final long fileTime;
    /** The contents of a small commit, so that it is fetched only once. */
    private final byte @Nullable [] bytes;

    private final FileHasher hasher;
    private final Paths added = new Paths();
    private final Paths removed = new Paths();

    private CommitInfo info = CommitInfo.ABSENT;
    private @Nullable Metadata metadata;
    private @Nullable Protocol protocol;
    private boolean hasChangeFiles;

    /** The paths that a commit adds, or those that it removes, with {@code dataChange} set. */
    private static final class Paths {
        final FileHashSet all = new FileHashSet();
        final Map<Hash, DeletionVector> vectors = new HashMap<>();

        void put(Hash path, @Nullable DeletionVector vector) {
            all.add(path);
            if (vector != null) {
                vectors.put(path, vector);
            }
        }
    }

    /**
     * The matching remove of an add, or the matching add of a remove. A commit changes a file's deletion vector by
     * removing the file and adding it again.
     *
     * @param vector the deletion vector of the matching action
     */
    public record PairedAction(@Nullable DeletionVector vector) {}

    private Commit(DeltaTable table, long version, FileInfo stored, byte @Nullable [] bytes) {
        this.version = version;
        file = LogFile.commit(table, version, stored);
        fileTime = stored.modificationTime();
        hasher = new FileHasher(table);
        this.bytes = bytes;
    }

    /** The bytes are null if the commit is too large to hold. */
    static Commit read(DeltaTable table, long version, FileInfo stored, byte @Nullable [] bytes) throws IOException {
        Commit commit = new Commit(table, version, stored, bytes);
        ActionReconciler reconciler = new ActionReconciler(table);
        Set<ActionKind> kinds = EnumSet.complementOf(
                EnumSet.of(ActionKind.PARTITION_VALUES, ActionKind.STATISTICS, ActionKind.SIDECAR));
        try (ActionReader actions = commit.open(kinds, List.of())) {
            for (Action action = actions.next(); action != null; action = actions.next()) {
                commit.record(action, reconciler);
            }
        } catch (FormatException | IllegalArgumentException e) {
            throw commit.file.classify(new FormatException(FormatException.describe(e), e));
        }
        return commit;
    }

    private ActionReader open(Set<ActionKind> kinds, List<StatisticsColumn> columns) throws IOException {
        return bytes == null ? file.open(kinds, columns) : file.open(bytes, kinds, columns);
    }

    /** The reconciler is used here so that a stream refuses the same invalid commits as a snapshot. */
    private void record(Action action, ActionReconciler reconciler) {
        if (action instanceof AddFile add && reconciler.add(add) && add.dataChange()) {
            added.put(hasher.ofPath(add.path()), add.deletionVector());
        } else if (action instanceof RemoveFile remove) {
            reconciler.remove(remove);
            if (remove.file().dataChange()) {
                removed.put(hasher.ofPath(remove.path()), remove.deletionVector());
            }
        } else if (action instanceof AddCdcFile) {
            hasChangeFiles = true;
        } else if (action instanceof Metadata found) {
            metadata = found;
        } else if (action instanceof Protocol found) {
            protocol = found;
        } else if (action instanceof CommitInfo found) {
            info = found;
        }
    }

    public long version() {
        return version;
    }

    public CommitInfo info() {
        return info;
    }

    /** Returns the file's modification time in epoch milliseconds. It may be earlier than the previous commit's. */
    public long fileTime() {
        return fileTime;
    }

    @Nullable Metadata metadata() {
        return metadata;
    }

    @Nullable Protocol protocol() {
        return protocol;
    }

    public boolean changesMetadataOrProtocol() {
        return metadata != null || protocol != null;
    }

    public boolean hasChangeFiles() {
        return hasChangeFiles;
    }

    public boolean addsData() {
        return !added.all.isEmpty();
    }

    public boolean removesData() {
        return !removed.all.isEmpty();
    }

    /** Returns this commit's remove of the same path, or null. */
    public @Nullable PairedAction removeOf(AddFile add) {
        return find(removed, add.path());
    }

    /** Returns this commit's add of the same path, or null. */
    public @Nullable PairedAction addOf(RemoveFile remove) {
        return find(added, remove.path());
    }

    private @Nullable PairedAction find(Paths paths, String logPath) {
        if (paths.all.isEmpty()) {
            return null;
        }
        Hash path = hasher.ofPath(logPath);
        return paths.all.contains(path) ? new PairedAction(paths.vectors.get(path)) : null;
    }

    /** Passes every add and remove to a consumer, also those that change no data. */
    public void forEachFileAction(Consumer<Action> consumer) throws IOException {
        try (ActionReader actions =
                open(EnumSet.of(ActionKind.ADD, ActionKind.REMOVE, ActionKind.PARTITION_VALUES), List.of())) {
            for (Action action = actions.next(); action != null; action = actions.next()) {
                consumer.accept(action);
            }
        }
    }

    /** Streams the file actions, with statistics for the given columns. */
    public CommitActionReader files(List<StatisticsColumn> columns) throws IOException {
        Set<ActionKind> kinds = EnumSet.of(
                ActionKind.ADD,
                ActionKind.REMOVE,
                ActionKind.CHANGE_FILE,
                ActionKind.PARTITION_VALUES,
                ActionKind.STATISTICS);
        return new CommitActionReader(open(kinds, columns), hasher);
    }
}
