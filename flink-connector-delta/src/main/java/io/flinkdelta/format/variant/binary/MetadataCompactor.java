package io.flinkdelta.format.variant.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds sorted metadata with only the keys that one value uses. Until {@link #finish}, a key's id is provisional: the
 * number of keys that were used before it. Most rows use one of a few sets of keys, so the results are cached. Owned by
 * one thread.
 */
final class MetadataCompactor {
    private static final int CACHED_BITS = 8;

    /** The cache would hold too much memory with larger metadata. */
    private static final int MAX_CACHED_BYTES = 16 << 10;

    private final MetadataCursor empty = new MetadataCursor();
    private final byte[][] named;
    private final @Nullable Layout[] cache = new Layout[1 << CACHED_BITS];
    private MetadataCursor stored = empty;

    /**
     * The keys that the current value uses, in order of first use. A key is a position among the names, or a stored id
     * counted on after them.
     */
    private int[] used = new int[16];

    private int count;
    private int hash;
    private boolean usesStored;

    /** For each key, the sequence number of the last value that used it, and its id in that value. */
    private long[] lastUse;

    private int[] ids;
    private long values;
    private byte[] metadata = new byte[0];

    /** The result for one sequence of keys. Its arrays are indexed by provisional id. */
    private static final class Layout {
        final int[] used;
        final byte[][] names;
        final int[] ids;
        final byte[] metadata;

        /** The stored metadata in which the keys were last seen to have these names. */
        @Nullable MetadataCursor source;

        long identity;

        Layout(int[] used, byte[][] names, int[] ids, byte[] metadata) {
            this.used = used;
            this.names = names;
            this.ids = ids;
            this.metadata = metadata;
        }
    }

    MetadataCompactor(List<String> names) {
        named = names.stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
        lastUse = new long[named.length];
        ids = new int[named.length];
    }

    void begin(MetadataCursor keys) {
        stored = keys;
        if (lastUse.length < named.length + keys.size()) {
            lastUse = Arrays.copyOf(lastUse, named.length + keys.size());
            ids = Arrays.copyOf(ids, lastUse.length);
        }
        values++;
        count = 0;
        hash = 0;
        usesStored = false;
    }

    int idOfStored(int storedId) {
        usesStored = true;
        return idOfNamed(named.length + storedId);
    }

    int idOfNamed(int key) {
        if (lastUse[key] != values) {
            lastUse[key] = values;
            used = count < used.length ? used : Arrays.copyOf(used, 2 * count);
            ids[key] = count;
            used[count++] = key;
            hash = 31 * hash + key + 1;
        }
        return ids[key];
    }

    /**
     * Returns the final id for each provisional one. Where they take more than a byte, the other methods return them
     * from now on.
     */
    int[] finish() {
        int slot = ((hash + (usesStored ? stored.byteSize() << 16 : 0)) * 0x9E3779B9) >>> (Integer.SIZE - CACHED_BITS);
        Layout layout = cache[slot];
        if (layout == null || !isCurrent(layout)) {
            layout = sort();
            cache[slot] = layout.metadata.length <= MAX_CACHED_BYTES ? layout : null;
        }
        layout.source = stored;
        layout.identity = stored.identity();
        metadata = layout.metadata;
        for (int i = 0; count > 1 << Byte.SIZE && i < count; i++) {
            ids[used[i]] = layout.ids[i];
        }
        return layout.ids;
    }

    private boolean isCurrent(Layout layout) {
        if (!Arrays.equals(used, 0, count, layout.used, 0, layout.used.length)) {
            return false;
        }
        boolean isChecked = !usesStored || (layout.source == stored && layout.identity == stored.identity());
        for (int i = 0; !isChecked && i < count; i++) {
            if (used[i] >= named.length && !stored.isEqual(used[i] - named.length, layout.names[i])) {
                return false;
            }
        }
        return true;
    }

    /** Several keys may have one name. */
    private Layout sort() {
        byte[][] names = new byte[count][];
        Arrays.setAll(names, i -> name(used[i]));
        Integer[] order = new Integer[count];
        Arrays.setAll(order, i -> i);
        Arrays.sort(order, (a, b) -> MetadataCursor.compare(names[a], names[b]));
        List<byte[]> distinct = new ArrayList<>();
        int[] sortedIds = new int[count];
        for (int i : order) {
            if (distinct.isEmpty() || !Arrays.equals(names[i], distinct.get(distinct.size() - 1))) {
                distinct.add(names[i]);
            }
            sortedIds[i] = distinct.size() - 1;
        }
        return new Layout(Arrays.copyOf(used, count), names, sortedIds, empty.encodeWith(distinct));
    }

    private byte[] name(int key) {
        int id = key - named.length;
        return id < 0 ? named[key] : Arrays.copyOfRange(stored.data(), stored.start(id), stored.end(id));
    }

    byte[] metadata() {
        return metadata;
    }
}
