package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.ValueVector;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;

/** A column chunk's dictionary. Its entries never change, so batches may point into them. */
@Internal
public final class Dictionary {
    /** Rows that repeat large entries point into the dictionary, instead of copying more than this. */
    private static final int MAX_COPIED_BYTES = 32 << 20;

    private final ValueVector entries;
    private final int size;
    private final boolean isInPlace;
    private int[] ids = new int[0];

    /** Call {@link #bytesFor} first, which validates the size. */
    public Dictionary(PhysicalType physical, ByteCursor page, int size) {
        this(physical.newVector(), size, false);
        new PlainDecoder(physical, page).read(entries, 0, size);
    }

    private Dictionary(ValueVector entries, int size, boolean isInPlace) {
        this.entries = entries;
        this.size = size;
        this.isInPlace = isInPlace;
        entries.reserve(size);
    }

    /**
     * Creates a dictionary of byte arrays without copying its page, which must never change. Call {@link #bytesFor}
     * first.
     */
    public static Dictionary inPlace(ByteCursor page, int size) {
        BytesVector entries = new BytesVector(0);
        Dictionary dictionary = new Dictionary(entries, size, true);
        entries.pointAt(page.data());
        for (int i = 0; i < size; i++) {
            entries.lengths()[i] = page.readInt();
            entries.starts()[i] = page.take(entries.lengths()[i]);
        }
        return dictionary;
    }

    /**
     * Returns an upper bound of the heap that the dictionary will take. Fails if the page is too short for its entries.
     */
    public static long bytesFor(PhysicalType physical, ByteCursor page, int size) {
        if (size < 0
                || (physical.width() == 0 ? size / Byte.SIZE : (long) size * physical.width()) > page.remaining()) {
            throw new FormatException("a dictionary page cannot hold its " + size + " entries");
        }
        return (long) size * Long.BYTES + (physical.newVector() instanceof BytesVector ? page.remaining() : 0);
    }

    public int size() {
        return size;
    }

    /** Writes every entry, in order. */
    public void copyTo(ValueVector into) {
        into.reserve(size);
        into.gather(entries, IntStream.range(0, size).toArray(), 0, size);
    }

    ValueDecoder decoder(ByteCursor page) {
        int width = page.readByte();
        RleDecoder runs = new RleDecoder(page, width);
        return new ValueDecoder() {
            @Override
            public void read(ValueVector into, int offset, int count) {
                if (ids.length < count) {
                    ids = new int[count];
                }
                runs.read(ids, 0, count);
                checkIds(count);
                into.gather(entries, ids, offset, count);
                if (isInPlace) {
                    detach((BytesVector) into, offset + count);
                }
            }

            @Override
            public void skip(int count) {
                runs.skip(count);
            }
        };
    }

    /** Copies the values, so that batches on their way do not keep a large dictionary alive beside the next one. */
    private static void detach(BytesVector values, int count) {
        if (Arrays.stream(values.lengths(), 0, count).asLongStream().sum() <= MAX_COPIED_BYTES) {
            values.allocate(count, 0);
        }
    }

    private void checkIds(int count) {
        int last = size - 1;
        int outOfRange = 0;
        for (int i = 0; i < count; i++) {
            outOfRange |= ids[i] | (last - ids[i]);
        }
        if (outOfRange < 0) {
            throw new FormatException("a page refers to an entry that its dictionary lacks");
        }
    }
}
