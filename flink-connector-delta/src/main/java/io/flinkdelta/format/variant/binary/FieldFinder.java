package io.flinkdelta.format.variant.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/**
 * Looks up one key in many objects. Most rows have one of a few layouts, so it first tries the position that the key
 * last had under the same metadata. That needs no string comparison.
 */
@Internal
public final class FieldFinder {
    /** Spark and Flink search smaller objects linearly, so a writer that leaves those unsorted goes unnoticed. */
    private static final int MIN_SORTED_FIELDS = 32;

    private static final int REMEMBERED_BITS = 6;

    /** The cache has these instead of an id. */
    private static final int UNKNOWN = -1;

    private static final int MISSED_ONCE = -2;
    private static final int NOT_IN_METADATA = -3;

    private final byte[] key;
    private final boolean hasSameRankInBothOrders;

    /**
     * A cache, indexed by a hash of the metadata's identity. The three arrays hold that identity, the key's id, and the
     * key's last position.
     */
    private final long[] identities = new long[1 << REMEMBERED_BITS];

    private final int[] ids = new int[identities.length];
    private final int[] positions = new int[identities.length];
    private int lastPosition;

    public FieldFinder(String name) {
        key = name.getBytes(UTF_8);
        hasSameRankInBothOrders = MetadataCursor.hasSameRankInBothOrders(key);
        Arrays.fill(ids, UNKNOWN);
    }

    /** Moves a cursor, which may be the object's own, to the field. Returns false if there is none. */
    public boolean find(ValueCursor object, ValueCursor cursor) {
        long identity = object.keys().identity();
        int memory = ((int) identity * 0x9E3779B9) >>> (Integer.SIZE - REMEMBERED_BITS);
        int position = positions[memory];
        boolean isKnown = identities[memory] == identity;
        if (isKnown && ids[memory] == NOT_IN_METADATA) {
            return false;
        }
        if (!isKnown || position >= object.size() || object.keyId(position) != ids[memory]) {
            position = search(object);
            if (position < 0) {
                rememberMiss(object.keys(), memory);
                return false;
            }
            identities[memory] = identity;
            ids[memory] = object.keyId(position);
            positions[memory] = position;
            lastPosition = position;
        }
        object.moveToChild(position, cursor);
        return true;
    }

    /** The metadata is searched only at its second miss, because a file may have other metadata for each row. */
    private void rememberMiss(MetadataCursor keys, int memory) {
        if (identities[memory] != keys.identity()) {
            identities[memory] = keys.identity();
            ids[memory] = MISSED_ONCE;
        } else if (ids[memory] == MISSED_ONCE) {
            ids[memory] = keys.mayContain(key) ? UNKNOWN : NOT_IN_METADATA;
        }
    }

    private int search(ValueCursor object) {
        if (lastPosition < object.size() && isAt(object, lastPosition)) {
            return lastPosition;
        }
        for (int low = 0, high = object.size() - 1; low <= high; ) {
            int middle = (low + high) >>> 1;
            int side = object.keys().compare(object.keyId(middle), key);
            if (side == 0) {
                return middle;
            } else if (side < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        if (!hasSameRankInBothOrders || object.size() < MIN_SORTED_FIELDS) {
            for (int position = 0; position < object.size(); position++) {
                if (isAt(object, position)) {
                    return position;
                }
            }
        }
        return -1;
    }

    private boolean isAt(ValueCursor object, int position) {
        return object.keys().isEqual(object.keyId(position), key);
    }
}
