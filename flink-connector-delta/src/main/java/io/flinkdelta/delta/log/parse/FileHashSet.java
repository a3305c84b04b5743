package io.flinkdelta.delta.log.parse;

import org.apache.flink.annotation.Internal;

/**
 * A set of 128-bit hashes. A slot takes 16 bytes, where a set of paths would take ten times that. The primitive
 * collection libraries have no 128-bit keys.
 */
@Internal
public final class FileHashSet {
    private long[] slots = new long[32];
    private int size;

    /** A hash. The lowest bit of {@code low} is always set, since zero marks a free slot. */
    public record Hash(long high, long low) {
        public Hash {
            low |= 1;
        }

        /**
         * Returns a distinct hash for each number. The bytes are reversed because the low bits choose the slot, and a
         * product's high bits are the best mixed.
         */
        public static Hash of(long number) {
            return new Hash(Long.reverseBytes(number * 0x9E3779B97F4A7C15L), 0);
        }
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public boolean contains(Hash key) {
        return slots[find(key.high(), key.low()) + 1] != 0;
    }

    /** Returns whether the key is new. */
    public boolean add(Hash key) {
        int slot = find(key.high(), key.low());
        if (slots[slot + 1] != 0) {
            return false;
        }
        slots[slot] = key.high();
        slots[slot + 1] = key.low();
        reserve(++size);
        return true;
    }

    /** Keeps a third of the slots free. */
    private void reserve(int keys) {
        if (keys > slots.length / 3) {
            long[] old = slots;
            slots = new long[4 * Integer.highestOneBit(keys + keys / 2)];
            size = 0;
            addAll(old);
        }
    }

    /**
     * Returns the union, which reuses one of the two sets. Neither set may be used afterwards, except as the result.
     */
    public FileHashSet union(FileHashSet other) {
        if (size < other.size) {
            return other.union(this);
        }
        // The keys arrive in slot order. Without growing first, they would pile up in one long run of slots.
        reserve(size + other.size);
        addAll(other.slots);
        return this;
    }

    private void addAll(long[] source) {
        for (int i = 0; i < source.length; i += 2) {
            if (source[i + 1] != 0) {
                add(new Hash(source[i], source[i + 1]));
            }
        }
    }

    /** The slot that holds the key, or the free one where it belongs. */
    private int find(long high, long low) {
        int mask = slots.length - 2;
        int slot = (int) high & mask;
        while (slots[slot + 1] != 0 && (slots[slot] != high || slots[slot + 1] != low)) {
            slot = (slot + 2) & mask;
        }
        return slot;
    }
}
