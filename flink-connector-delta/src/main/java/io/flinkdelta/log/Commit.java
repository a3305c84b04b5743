package io.flinkdelta.log;

import io.flinkdelta.log.KeySet.Hash;
import io.flinkdelta.model.Action;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.ChangeFile;
import io.flinkdelta.model.CommitInfo;
import io.flinkdelta.model.DeletionVector;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.Metadata;
import io.flinkdelta.model.Protocol;
import io.flinkdelta.model.RemoveFile;
import io.flinkdelta.storage.DeltaTable;
import io.flinkdelta.storage.StoredFile;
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
 * One commit, for a reader that follows the log. It has been read through once, to see what it does as a whole. Its
 * files are not kept, only hashes of their paths: {@link #files} streams them again. Owned by one thread.
 */
@Internal
public final class Commit {

    private final LogFile file;
    private final long version;
    private final long fileTime;
    /** A small commit is fetched only once. */
    private final byte @Nullable [] bytes;

    private final FileKeys keys;
    private final Paths added = new Paths();
    private final Paths removed = new Paths();

    private CommitInfo info = CommitInfo.ABSENT;
    private @Nullable Metadata metadata;
    private @Nullable Protocol protocol;
    private boolean hasChangeFiles;

    /** The files that a commit adds, or removes, as a change of data. */
    private static final class Paths {
        final KeySet all = new KeySet();
        final Map<Hash, DeletionVector> vectors = new HashMap<>();

        void put(Hash path, @Nullable DeletionVector vector) {
            all.add(path);
            if (vector != null) {
                vectors.put(path, vector);
            }
        }
    }

    /**
     * The other half of a pair: a commit changes a file's deletion vector by removing the file and adding it again.
     *
     * @param vector the one that the other action has
     */
    public record Counterpart(@Nullable DeletionVector vector) {}

    private Commit(DeltaTable table, long version, StoredFile stored) throws IOException {
        this.version = version;
        file = LogFile.commit(table, version, stored);
        fileTime = stored.modificationTime();
        keys = new FileKeys(table);
        bytes = file.fetchIfSmall();
    }

    static Commit read(DeltaTable table, long version, StoredFile stored) throws IOException {
        Commit commit = new Commit(table, version, stored);
        Reconciler reconciler = new Reconciler(table);
        Set<ActionKind> kinds = EnumSet.complementOf(
                EnumSet.of(ActionKind.PARTITION_VALUES, ActionKind.STATISTICS, ActionKind.SIDECAR));
        try (ActionReader actions = commit.open(kinds, List.of())) {
            for (Action action = actions.next(); action != null; action = actions.next()) {
                commit.note(action, reconciler);
            }
        } catch (FormatException | IllegalArgumentException e) {
            throw commit.file.explain(new FormatException(FormatException.clause(e), e));
        }
        return commit;
    }

    private ActionReader open(Set<ActionKind> kinds, List<StatisticsColumn> columns) throws IOException {
        return bytes == null ? file.open(kinds, columns) : file.open(bytes, kinds, columns);
    }

    /** The reconciler refuses the commits that a snapshot would refuse. */
    private void note(Action action, Reconciler reconciler) {
        if (action instanceof AddFile add && reconciler.add(add) && add.dataChange()) {
            added.put(keys.ofPath(add.path()), add.deletionVector());
        } else if (action instanceof RemoveFile remove) {
            reconciler.remove(remove);
            if (remove.file().dataChange()) {
                removed.put(keys.ofPath(remove.path()), remove.deletionVector());
            }
        } else if (action instanceof ChangeFile) {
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

    /** The time of its file in epoch milliseconds, which need not be after its predecessor's. */
    public long fileTime() {
        return fileTime;
    }

    @Nullable Metadata metadata() {
        return metadata;
    }

    @Nullable Protocol protocol() {
        return protocol;
    }

    /** Whether it brings new metadata or a new protocol. */
    public boolean changesTable() {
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

    /** The remove of an added file, if there is one. */
    public @Nullable Counterpart removeOf(AddFile add) {
        return find(removed, add.path());
    }

    /** The add of a removed file, if there is one. */
    public @Nullable Counterpart addOf(RemoveFile remove) {
        return find(added, remove.path());
    }

    private @Nullable Counterpart find(Paths paths, String logPath) {
        if (paths.all.isEmpty()) {
            return null;
        }
        Hash path = keys.ofPath(logPath);
        return paths.all.contains(path) ? new Counterpart(paths.vectors.get(path)) : null;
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

    /** Takes the columns whose statistics will be asked for. */
    public CommitFiles files(List<StatisticsColumn> columns) throws IOException {
        Set<ActionKind> kinds = EnumSet.of(
                ActionKind.ADD,
                ActionKind.REMOVE,
                ActionKind.CHANGE_FILE,
                ActionKind.PARTITION_VALUES,
                ActionKind.STATISTICS);
        return new CommitFiles(open(kinds, columns), keys);
    }
}
