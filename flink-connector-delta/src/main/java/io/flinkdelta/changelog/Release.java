package io.flinkdelta.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.types.RowKind;

/** Turns the net changes that one version made to a few keys into a changelog's rows. Owned by one thread. */
final class Release {
    private static final Map<RowKind, StringData> CHANGE_TYPES = Map.of(
            RowKind.INSERT, StringData.fromBytes("insert".getBytes(UTF_8)),
            RowKind.DELETE, StringData.fromBytes("delete".getBytes(UTF_8)),
            RowKind.UPDATE_BEFORE, StringData.fromBytes("update_preimage".getBytes(UTF_8)),
            RowKind.UPDATE_AFTER, StringData.fromBytes("update_postimage".getBytes(UTF_8)));

    private final Layout layout;
    private final RowData.FieldGetter[] getters;
    private final KeyBytes keys;
    private final Consumer<RowData> output;

    /** A tagged row, and how often it is inserted; deleted, if that is negative. */
    record Count(RowData row, long times) {}

    Release(Layout layout, Consumer<RowData> output) {
        this.layout = layout;
        this.output = output;
        getters = layout.getters();
        keys = new KeyBytes(layout);
    }

    void emitAll(List<Count> changes) {
        if (changes.size() < 2 || !layout.hasPrimaryKey()) {
            emitPlain(changes);
            return;
        }
        Map<RowData, List<Count>> byKey = new LinkedHashMap<>();
        for (Count change : changes) {
            byKey.computeIfAbsent(keys.of(change.row()).copy(), unused -> new ArrayList<>())
                    .add(change);
        }
        byKey.values().forEach(this::emitKey);
    }

    private void emitKey(List<Count> changes) {
        changes.sort(Comparator.comparingLong(Count::times));
        if (changes.size() == 2
                && changes.get(0).times() == -1
                && changes.get(1).times() == 1) {
            emit(changes.get(0).row(), RowKind.UPDATE_BEFORE);
            emit(changes.get(1).row(), RowKind.UPDATE_AFTER);
        } else {
            emitPlain(changes);
        }
    }

    private void emitPlain(List<Count> changes) {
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

    void emit(RowData tagged, RowKind kind) {
        GenericRowData row = new GenericRowData(kind, getters.length);
        for (int i = 0; i < getters.length; i++) {
            row.setField(i, i == layout.changeType() ? CHANGE_TYPES.get(kind) : getters[i].getFieldOrNull(tagged));
        }
        output.accept(row);
    }
}
