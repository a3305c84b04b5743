package io.flinkdelta.flink.source.changelog;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Emits the net changes that one version made to the keys of one hash, as changelog rows. Owned by one thread. */
final class NetChangesEmitter {
    private final ChangelogLayout layout;
    private final RowData.FieldGetter[] getters;
    private final BinaryProjection keys;
    private final Consumer<RowData> output;
    private final @Nullable CommitColumnState commitColumnState;
    private final @Nullable RecentInserts recentInserts;

    /** A tagged row, and how many times it is inserted. A negative number means that it is deleted. */
    record Count(RowData row, long times) {}

    /**
     * The first state is null unless the layout has commit columns, and the second unless it is a changelog with a
     * primary key.
     */
    NetChangesEmitter(
            ChangelogLayout layout,
            @Nullable CommitColumnState commitColumnState,
            @Nullable RecentInserts recentInserts,
            Consumer<RowData> output) {
        this.commitColumnState = commitColumnState;
        this.recentInserts = recentInserts;
        this.layout = layout;
        this.output = output;
        getters = Arrays.copyOf(
                layout.getters(), layout.producedType().toRowType().getFieldCount());
        keys = new BinaryProjection(layout.fields(), layout.key());
    }

    void emitAll(List<Count> changes) throws Exception {
        if (!layout.hasPrimaryKey()) {
            emitAsDeletesAndInserts(changes);
            return;
        } else if (changes.size() == 1) {
            emitKey(changes);
            return;
        }
        Map<RowData, List<Count>> byKey = new LinkedHashMap<>();
        for (Count change : changes) {
            byKey.computeIfAbsent(keys.project(change.row()).copy(), unused -> new ArrayList<>())
                    .add(change);
        }
        for (List<Count> ofKey : byKey.values()) {
            emitKey(ofKey);
        }
    }

    private void emitKey(List<Count> changes) throws Exception {
        changes.sort(Comparator.comparingLong(Count::times));
        if (changes.size() == 2
                && changes.get(0).times() == -1
                && changes.get(1).times() == 1) {
            emit(changes.get(0).row(), RowKind.UPDATE_BEFORE);
            emit(changes.get(1).row(), RowKind.UPDATE_AFTER);
        } else {
            emitAsDeletesAndInserts(changes);
        }
        RowData survivor = recentInserts == null ? null : recentInserts.apply(changes);
        if (survivor != null) {
            // This gives a keyed sink its row back, and changes nothing for a consumer that counts rows.
            emit(survivor, RowKind.UPDATE_BEFORE);
            emit(survivor, RowKind.UPDATE_AFTER);
        }
    }

    private void emitAsDeletesAndInserts(List<Count> changes) throws Exception {
        for (Count change : changes) {
            for (long i = change.times(); i < 0; i++) {
                emit(change.row(), RowKind.DELETE);
            }
        }
        for (Count change : changes) {
            for (long i = 0; i < change.times(); i++) {
                emit(change.row(), RowKind.INSERT);
            }
        }
    }

    void emit(RowData tagged, RowKind kind) throws Exception {
        GenericRowData row = new GenericRowData(kind, getters.length);
        for (int i = 0; i < getters.length; i++) {
            row.setField(i, getters[i].getFieldOrNull(tagged));
        }
        DiffColumns diff = layout.diff();
        if (diff != null) {
            row.setRowKind(RowKind.INSERT);
            if (diff.changeType() >= 0) {
                row.setField(diff.changeType(), ChangeTypes.of(kind));
            }
        }
        if (commitColumnState == null) {
            output.accept(row);
        } else {
            commitColumnState.emit(row, layout.contentHashOf(tagged));
        }
    }
}
