package io.flinkdelta.log;

/** A map from hashes to numbers, in 16 bytes a slot where a {@link java.util.HashMap} takes about 80 for an entry. */
final class LongMap {
    /** The value of a key that is not in the map. To put it removes the key. */
    static final long ABSENT = 0;

    /** Each slot is a key and a value. The key is 0 in a slot that has never been used. */
    private long[] slots = new long[32];

    private int usedSlots;
    private int size;

    interface EntryConsumer {
        void accept(long key, long value);
    }

    int size() {
        return size;
    }

    long get(long key) {
        return slots[find(key) + 1];
    }

    /** The key must not be 0. */
    void put(long key, long value) {
        int slot = find(key);
        usedSlots += slots[slot] == 0 ? 1 : 0;
        size += (value == ABSENT ? 0 : 1) - (slots[slot + 1] == ABSENT ? 0 : 1);
        slots[slot] = key;
        slots[slot + 1] = value;
        if (usedSlots > slots.length / 3) {
            rehash();
        }
    }

    void forEach(EntryConsumer consumer) {
        for (int slot = 0; slot < slots.length; slot += 2) {
            if (slots[slot + 1] != ABSENT) {
                consumer.accept(slots[slot], slots[slot + 1]);
            }
        }
    }

    /** Frees the slots of removed keys, and leaves at least half of all slots free. */
    private void rehash() {
        LongMap other = new LongMap();
        other.slots = new long[Math.max(32, 8 * Integer.highestOneBit(size))];
        forEach(other::put);
        slots = other.slots;
        usedSlots = size;
    }

    /** The slot that holds the key, or the free one where it belongs. */
    private int find(long key) {
        int mask = slots.length - 2;
        // The slot depends on the capacity, or keys that are copied in slot order would pile up in one run.
        int slot = (int) ((key * (0x9E3779B97F4A7C15L + 2L * slots.length * 0xC2B2AE3D27D4EB4FL)) >>> 32) & mask;
        while (slots[slot] != 0 && slots[slot] != key) {
            slot = (slot + 2) & mask;
        }
        return slot;
    }
}
