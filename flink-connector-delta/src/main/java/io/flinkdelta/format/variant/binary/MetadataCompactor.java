package io.flinkdelta.format.variant.binary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Builds sorted metadata with only the keys that one value uses, and maps the stored key ids to the new ones. Owned by
 * one thread.
 */
final class MetadataCompactor {
    private final MetadataCursor empty = new MetadataCursor();

    /** The stored ids that the current value uses, in order of first use. */
    private int[] used = new int[16];

    private int count;
    private int[] usedBefore = new int[0];
    private long identityBefore = -1;

    /** For each stored id, the sequence number of the last value that used it. */
    private long[] lastUse = new long[0];

    private int[] newIds = new int[0];
    private long values;
    private byte[] metadata = new byte[0];

    /** Moves to a value. If it uses the same keys as the previous value, as most rows do, the metadata is reused. */
    void moveTo(ValueCursor value) {
        MetadataCursor keys = value.keys();
        if (lastUse.length < keys.size()) {
            lastUse = Arrays.copyOf(lastUse, keys.size());
            newIds = Arrays.copyOf(newIds, keys.size());
        }
        values++;
        count = 0;
        collect(value);
        if (keys.identity() != identityBefore || !Arrays.equals(used, 0, count, usedBefore, 0, usedBefore.length)) {
            usedBefore = Arrays.copyOf(used, count);
            identityBefore = keys.identity();
            renumber(keys);
        }
    }

    private void collect(ValueCursor value) {
        if (!value.type().isContainer()) {
            return;
        }
        for (EntryCursor entries = value.entries(); entries.next(); ) {
            if (value.type() == ValueType.OBJECT && lastUse[entries.keyId()] != values) {
                lastUse[entries.keyId()] = values;
                used = count < used.length ? used : Arrays.copyOf(used, 2 * count);
                used[count++] = entries.keyId();
            }
            collect(entries.value());
        }
    }

    /** A dictionary may have one name under several ids. */
    private void renumber(MetadataCursor keys) {
        List<byte[]> names = new ArrayList<>();
        for (int id : IntStream.of(usedBefore)
                .boxed()
                .sorted((a, b) -> keys.compare(a, b))
                .toList()) {
            if (names.isEmpty() || !keys.isEqual(id, names.get(names.size() - 1))) {
                names.add(Arrays.copyOfRange(keys.data(), keys.start(id), keys.end(id)));
            }
            newIds[id] = names.size() - 1;
        }
        metadata = empty.encodeWith(names);
    }

    int idOf(int storedId) {
        return newIds[storedId];
    }

    byte[] metadata() {
        return metadata;
    }
}
