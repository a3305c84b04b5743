package io.flinkdelta.flink.source.changelog;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.KeyContext;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the rows that the latest commits have inserted, in keyed state of a bounded size. Delta enforces no keys,
 * so a writer may insert a key's new row first, and delete the old one in a later commit. A keyed sink would take that
 * delete for the end of the key. The task thread owns this.
 */
final class RecentInserts {
    private static final long MAX_BYTES = 16 << 20;

    /** About what a state backend and this class need for an entry, beside its row. */
    private static final int ENTRY_BYTES = 200;

    private static final int MAX_ROWS_PER_HASH = 8;

    private final ListState<RowData> state;
    private final KeyContext keyContext;
    private final Counter duplicates;
    private final BinaryProjection keys;
    private final BinaryProjection values;

    /** The bytes of each key hash that has state, the oldest first. */
    private final Map<Integer, Long> sizes = new LinkedHashMap<>();

    private long bytes;

    RecentInserts(ChangelogLayout layout, ListState<RowData> state, KeyContext keyContext, Counter duplicates) {
        this.state = state;
        this.keyContext = keyContext;
        this.duplicates = duplicates;
        CommitColumns commit = layout.commitColumns();
        keys = new BinaryProjection(layout.fields(), layout.key());
        values = new BinaryProjection(
                layout.fields(),
                IntStream.range(0, layout.fields().size())
                        .filter(position -> commit == null || !commit.includes(position))
                        .boxed()
                        .toList());
    }

    static ListStateDescriptor<RowData> descriptor(ChangelogLayout layout) {
        return new ListStateDescriptor<>(
                "recent-inserts-v1", layout.taggedType().toRowSerializer());
    }

    /** Takes the key hashes that restored state has. */
    void restore(List<Integer> hashes) throws Exception {
        for (Integer hash : hashes) {
            keyContext.setCurrentKey(hash);
            account(hash, load());
        }
    }

    /**
     * Takes the changes that one version made to one key. If they only delete, returns a remembered row that the key
     * still has, or null.
     */
    @Nullable RowData apply(List<NetChangesEmitter.Count> changes) throws Exception {
        Integer hash = (Integer) keyContext.getCurrentKey();
        boolean isKnown = sizes.containsKey(hash);
        if (!isKnown && changes.stream().anyMatch(change -> change.times() < 0)) {
            return null;
        }
        List<RowData> rows = isKnown ? load() : new ArrayList<>();
        boolean inserts = false;
        for (NetChangesEmitter.Count change : changes) {
            if (change.times() > 0) {
                rows.add(change.row());
                inserts = true;
            } else {
                RowData deleted = values.project(change.row()).copy();
                rows.removeIf(row -> values.project(row).equals(deleted));
            }
        }
        store(hash, rows.subList(Math.max(0, rows.size() - MAX_ROWS_PER_HASH), rows.size()));
        return inserts
                ? null
                : survivor(rows, keys.project(changes.get(0).row()).copy());
    }

    private @Nullable RowData survivor(List<RowData> rows, RowData key) {
        RowData last = rows.stream()
                .filter(row -> keys.project(row).equals(key))
                .reduce((earlier, later) -> later)
                .orElse(null);
        duplicates.inc(last == null ? 0 : 1);
        return last;
    }

    private List<RowData> load() throws Exception {
        List<RowData> rows = new ArrayList<>();
        state.get().forEach(rows::add);
        return rows;
    }

    private void store(Integer hash, List<RowData> rows) throws Exception {
        state.update(rows);
        account(hash, rows);
    }

    private void account(Integer hash, List<RowData> rows) {
        bytes -= Objects.requireNonNullElse(sizes.remove(hash), 0L);
        long size = 0;
        for (RowData row : rows) {
            size += ENTRY_BYTES + values.project(row).getSizeInBytes();
        }
        if (size > 0) {
            sizes.put(hash, size);
            bytes += size;
        }
    }

    /** Forgets the oldest rows above the limit. It changes the current key. */
    void evict() {
        for (Iterator<Map.Entry<Integer, Long>> oldest = sizes.entrySet().iterator();
                bytes > MAX_BYTES;
                oldest.remove()) {
            Map.Entry<Integer, Long> entry = oldest.next();
            bytes -= entry.getValue();
            keyContext.setCurrentKey(entry.getKey());
            state.clear();
        }
    }
}
