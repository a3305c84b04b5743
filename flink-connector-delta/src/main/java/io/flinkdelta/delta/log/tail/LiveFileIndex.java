package io.flinkdelta.delta.log.tail;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.cursors.LongLongCursor;
import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.Map;
import net.openhft.hashing.LongHashFunction;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Tracks a table's live files as hashes, from commit to commit. It detects a commit whose actions do not describe its
 * real effect, such as one that removes a file that is already gone, or adds a file that is already live. Owned by one
 * thread.
 */
@Internal
public final class LiveFileIndex {
    /** A file's signature has a hash of its deletion vector, a hash of its partition values, and two flags. */
    private static final long VECTOR_BITS = 0xFFFF_FFFF_0000_0000L;

    private static final long PARTITION_BITS = 0xFFFF_FFFCL;

    /** What the maps return for a missing key. */
    private static final long ABSENT = 0;

    private static final long IS_LIVE = 1;
    private static final long IS_DATA_CHANGE = 2;

    /** The signature of a path that a log checkpoint lists twice. No action is consistent with it. */
    private static final long AMBIGUOUS = IS_DATA_CHANGE;

    private final DeltaTable table;

    /** Maps the hash of each live path to its signature. */
    private final LongLongHashMap files = new LongLongHashMap();

    /** Creates the empty index that precedes the table's first commit. */
    public LiveFileIndex(DeltaTable table) {
        this.table = table;
    }

    /** Builds the index from a version's files, which must include their partition values. */
    public static LiveFileIndex of(DeltaTable table, LiveFiles live) throws IOException {
        LiveFileIndex index = new LiveFileIndex(table);
        for (AddFile file = live.next(); file != null; file = live.next()) {
            long key = index.keyOf(file);
            index.files.put(key, index.files.get(key) == ABSENT ? signature(file) : AMBIGUOUS);
        }
        return index;
    }

    /**
     * The result of applying a commit.
     *
     * @param isConsistent whether the commit's actions agree with the files that were live before it
     * @param keepsFiles whether any live file was not touched by the commit
     */
    public record Outcome(boolean isConsistent, boolean keepsFiles) {}

    /** Applies the next commit to the index. */
    public Outcome apply(Commit commit) throws IOException {
        Changes changes = new Changes();
        commit.forEachFileAction(changes::record);
        for (LongLongCursor add : changes.added) {
            changes.checkAdd(add.key, add.value);
        }
        for (LongLongCursor remove : changes.removed) {
            changes.applyRemove(remove.key, remove.value);
        }
        for (LongLongCursor add : changes.added) {
            files.put(add.key, add.value & ~IS_DATA_CHANGE);
        }
        // If a commit moves rows without changing data, it must both remove files and add files.
        return new Outcome(
                changes.isConsistent && changes.movesRowsIn == changes.movesRowsOut,
                files.size() > changes.added.size());
    }

    /** What one commit does to the index. */
    private final class Changes {
        final LongLongHashMap added = new LongLongHashMap();

        /** Only the removes that cancel a live file. */
        final LongLongHashMap removed = new LongLongHashMap();

        boolean isConsistent = true;
        boolean movesRowsIn;
        boolean movesRowsOut;

        void record(Action action) {
            AddFile file = action instanceof RemoveFile remove ? remove.file() : (AddFile) action;
            long key = keyOf(file);
            long signature = signature(file) | (file.dataChange() ? IS_DATA_CHANGE : 0);
            if (action instanceof AddFile) {
                isConsistent &= added.get(key) == ABSENT;
                added.put(key, signature);
            } else if (agree(files.get(key), signature, VECTOR_BITS)) {
                removed.put(key, signature);
                // A remove may leave its partition values out.
                isConsistent &= file.partitionValues() == null
                        || file.partitionValues().isEmpty()
                        || agree(files.get(key), signature, PARTITION_BITS);
            } else {
                isConsistent = false;
            }
        }

        void checkAdd(long key, long add) {
            long live = files.get(key);
            long remove = removed.get(key);
            if (live == ABSENT) {
                movesRowsIn |= !isDataChange(add);
            } else if (isDataChange(add) && isDataChange(remove)) {
                isConsistent &= agree(live, add, PARTITION_BITS);
            } else {
                isConsistent &=
                        !isDataChange(add) && !isDataChange(remove) && agree(live, add, VECTOR_BITS | PARTITION_BITS);
            }
        }

        void applyRemove(long key, long remove) {
            movesRowsOut |= !isDataChange(remove) && added.get(key) == ABSENT;
            files.remove(key);
        }
    }

    private static boolean agree(long live, long action, long bits) {
        return ((live ^ action) & (bits | IS_LIVE)) == 0;
    }

    private static boolean isDataChange(long action) {
        return (action & IS_DATA_CHANGE) != 0;
    }

    private long keyOf(AddFile file) {
        return hash(table.root().canonicalLogPath(file.path()));
    }

    private static long signature(AddFile file) {
        long partition = 0;
        if (file.partitionValues() != null) {
            for (Map.Entry<String, @Nullable String> value :
                    file.partitionValues().entrySet()) {
                // A commit and a log checkpoint may spell a NULL in different ways.
                boolean isNull = value.getValue() == null || value.getValue().isEmpty();
                partition += isNull ? 0 : hash(value.getKey() + "=" + value.getValue());
            }
        }
        long vector =
                file.deletionVector() == null ? 0 : hash(file.deletionVector().uniqueId());
        return (vector & VECTOR_BITS) | (partition & PARTITION_BITS) | IS_LIVE;
    }

    private static long hash(String text) {
        return LongHashFunction.xx().hashChars(text);
    }
}
