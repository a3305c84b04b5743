package io.flinkdelta.format.variant.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.UnsupportedException;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.annotation.Internal;

/**
 * A cursor on a Variant's metadata, which is the dictionary of its objects' keys.
 *
 * <p>This class orders keys by UTF-16 units, as Java does, because Flink searches them in that order. Spark writes that
 * order too, but the specification asks for the order of the UTF-8 bytes. The two orders differ only when a character
 * above U+FFFF is compared with one from U+E000 to U+FFFF.
 */
@Internal
public final class MetadataCursor {
    private static final int VERSION = 1;
    private static final byte[] EMPTY = {VERSION, 0, 0};

    /** The first byte of the characters from U+E000 on. */
    private static final int HIGH_LEAD = 0xEE;

    private byte[] data = EMPTY;
    private int start;
    private int end;
    private int size;
    private int width;
    private int text;

    /** Increases whenever the array is replaced or may have been overwritten. */
    private long epoch;

    /**
     * Moves to the metadata in a range. Ranges of one array must not overlap, and must not change until
     * {@link #invalidate} is called.
     */
    public void moveTo(byte[] bytes, int from, int length) {
        if (bytes != data) {
            invalidate();
            data = bytes;
        }
        if (length == 0) {
            throw new FormatException("its metadata is empty");
        } else if ((bytes[from] & 0x0F) != VERSION) {
            throw UnsupportedException.feature("its metadata has the unknown version " + (bytes[from] & 0x0F));
        }
        width = (bytes[from] >> 6 & 3) + 1;
        if (length <= width) {
            throw VariantEncoding.cutShort();
        }
        size = VariantEncoding.unsigned(bytes, from + 1, width);
        // The specification's own examples leave out the one offset of an empty dictionary.
        long header = size == 0 ? length : 1 + (size + 2L) * width;
        if (header > length) {
            throw VariantEncoding.cutShort();
        }
        text = from + (int) header;
        end = from + length;
        start = from;
    }

    /** Moves to the metadata at the start of an array, and returns the offset at which it ends. */
    public int moveToFront(byte[] bytes) {
        moveTo(bytes, 0, bytes.length);
        if (size == 0) {
            return 1 + 2 * width;
        }
        start(size - 1);
        return end(size - 1);
    }

    public void moveToEmpty() {
        moveTo(EMPTY, 0, EMPTY.length);
    }

    /** Call this when the array may have been overwritten. It changes the {@link #identity}. */
    public void invalidate() {
        epoch++;
    }

    /** Equal identities mean the same dictionary, so callers can cache look-ups by it. */
    public long identity() {
        return epoch << Integer.SIZE | start;
    }

    public int size() {
        return size;
    }

    public byte[] data() {
        return data;
    }

    /** Where a key begins in {@link #data}. It checks the key's whole range. */
    public int start(int id) {
        if (id >= size) {
            throw new FormatException("an object has a key that its metadata lacks");
        }
        int from = offset(id);
        int to = offset(id + 1);
        if (from > to || to > end - text) {
            throw VariantEncoding.cutShort();
        }
        return text + from;
    }

    /** Where a key ends. Call {@link #start} first. */
    public int end(int id) {
        return text + offset(id + 1);
    }

    private int offset(int index) {
        return VariantEncoding.unsigned(data, start + 1 + (index + 1) * width, width);
    }

    public String name(int id) {
        int from = start(id);
        return new String(data, from, end(id) - from, UTF_8);
    }

    public int compare(int id, byte[] key) {
        return compare(data, start(id), end(id), key, 0, key.length);
    }

    boolean isEqual(int id, byte[] key) {
        return Arrays.equals(data, start(id), end(id), key, 0, key.length);
    }

    /** A damaged key counts as a match. Whether it fails a query must depend only on the objects that use it. */
    boolean mayContain(byte[] key) {
        try {
            for (int id = 0; id < size; id++) {
                if (isEqual(id, key)) {
                    return true;
                }
            }
            return false;
        } catch (FormatException damaged) {
            return true;
        }
    }

    int compare(int id, int otherId) {
        return compare(data, start(id), end(id), data, start(otherId), end(otherId));
    }

    static int compare(byte[] key, byte[] other) {
        return compare(key, 0, key.length, other, 0, other.length);
    }

    private static int compare(byte[] a, int aStart, int aEnd, byte[] b, int bStart, int bEnd) {
        int common = Math.min(aEnd - aStart, bEnd - bStart);
        for (int i = 0; i < common; i++) {
            if (a[aStart + i] != b[bStart + i]) {
                return rank(a[aStart + i] & 0xFF) - rank(b[bStart + i] & 0xFF);
            }
        }
        return (aEnd - aStart) - (bEnd - bStart);
    }

    /** Puts U+E000 to U+FFFF last, after the characters that UTF-16 writes as surrogates. */
    private static int rank(int utf8) {
        return (utf8 & ~1) == HIGH_LEAD ? utf8 + 0x100 : utf8;
    }

    /** Whether this key compares with every other key the same way in UTF-8 and in UTF-16 order. */
    static boolean hasSameRankInBothOrders(byte[] key) {
        for (byte utf8 : key) {
            if ((utf8 & 0xFF) >= HIGH_LEAD) {
                return false;
            }
        }
        return true;
    }

    int byteSize() {
        return end - start;
    }

    /** Encodes a dictionary with the current keys under their current ids, followed by more keys. */
    public byte[] encodeWith(List<byte[]> more) {
        int total = size + more.size();
        OutputBuffer offsets = new OutputBuffer();
        OutputBuffer names = new OutputBuffer();
        offsets.add(VERSION | (Integer.BYTES - 1) << 6);
        offsets.addNumber(total, Integer.BYTES);
        for (int id = 0; id < total; id++) {
            offsets.addNumber(names.size, Integer.BYTES);
            if (id < size) {
                int from = start(id);
                names.add(data, from, end(id) - from);
            } else {
                names.add(more.get(id - size), 0, more.get(id - size).length);
            }
        }
        offsets.addNumber(names.size, Integer.BYTES);
        offsets.add(names.data, 0, names.size);
        return Arrays.copyOf(offsets.data, offsets.size);
    }
}
