package io.flinkdelta.format.variant.shredding;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.format.variant.binary.MetadataCursor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Caches the ids that the names of shredded fields have in the current row's metadata. */
final class FieldIdCache {
    private final MetadataCursor keys;
    private final byte[][] utf8;
    private final int[] ids;
    private long identity = -1;

    /** The names must be sorted. */
    FieldIdCache(MetadataCursor keys, List<String> names) {
        this.keys = keys;
        utf8 = names.stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
        ids = new int[utf8.length];
    }

    byte[] utf8(int position) {
        return utf8[position];
    }

    int idOf(int position) {
        if (identity != keys.identity()) {
            lookUp();
        }
        if (ids[position] < 0) {
            addMissing();
        }
        return ids[position];
    }

    private void lookUp() {
        Arrays.fill(ids, -1);
        for (int id = keys.size() - 1; id >= 0; id--) {
            for (int low = 0, high = utf8.length - 1; low <= high; ) {
                int middle = (low + high) >>> 1;
                int side = keys.compare(id, utf8[middle]);
                if (side == 0) {
                    ids[middle] = id;
                    break;
                } else if (side > 0) {
                    low = middle + 1;
                } else {
                    high = middle - 1;
                }
            }
        }
        identity = keys.identity();
    }

    /**
     * The specification requires every field name to be in the metadata. If a writer left one out, it is added here.
     */
    private void addMissing() {
        byte[] extended = keys.encodeWith(IntStream.range(0, ids.length)
                .filter(position -> ids[position] < 0)
                .mapToObj(this::utf8)
                .toList());
        keys.moveTo(extended, 0, extended.length);
        lookUp();
    }
}
