package io.flinkdelta.delta.scan.read;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.actions.Z85;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.FileErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** The row indexes in a deletion vector. */
@Internal
public final class DeletionBitmap {
    private static final int PORTABLE_MAGIC = 1681511377;

    /** The magic number of an older layout. The protocol's own inline example has it, in big-endian order. */
    private static final int NATIVE_MAGIC = 1681511376;

    /** Maps the high 32 bits of the row indexes to a bitmap of the low 32 bits. */
    private final NavigableMap<Integer, RoaringBitmap> bitmaps = new TreeMap<>();

    /** Null unless the bitmap was loaded. */
    private final @Nullable FileErrors errors;

    private DeletionBitmap(@Nullable FileErrors errors) {
        this.errors = errors;
    }

    public static DeletionBitmap empty() {
        return new DeletionBitmap(null);
    }

    /** Loads one of a file's vectors, and checks it against the log. */
    public static DeletionBitmap load(DeltaTable table, ScanFile file, DeletionVector vector) throws IOException {
        Location location = null;
        try {
            location = DeletionVectorLoader.locate(table, vector);
            DeletionBitmap rows = new DeletionBitmap(errors(table, file, location));
            rows.parse(
                    location == null
                            ? DeletionVectorLoader.inline(vector)
                            : DeletionVectorLoader.fetch(table.io(), location, vector));
            rows.checkCardinality(vector.cardinality());
            return rows;
        } catch (IOException | RuntimeException e) {
            throw errors(table, file, location).classify(e);
        }
    }

    private static FileErrors errors(DeltaTable table, ScanFile file, @Nullable Location location) {
        String name = location == null ? "" : location + " ";
        return new FileErrors(
                table,
                "the deletion vector " + name + "of " + file.path(),
                SliceReader.IF_MISSING,
                SliceReader.IF_DAMAGED);
    }

    private void parse(ByteBuffer bytes) {
        try {
            boolean isBigEndian = bytes.order(ByteOrder.BIG_ENDIAN).getInt(0) == NATIVE_MAGIC;
            int magic = bytes.order(isBigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                    .getInt();
            if (magic != PORTABLE_MAGIC && magic != NATIVE_MAGIC) {
                throw new FormatException("its format " + magic + " is unknown");
            }
            long count = magic == PORTABLE_MAGIC ? bytes.getLong() : bytes.getInt();
            for (int i = 0; i < count; i++) {
                // The portable layout has a key here, and the native one a length.
                int header = bytes.getInt();
                RoaringBitmap bitmap = new RoaringBitmap();
                bitmap.deserialize(bytes);
                bytes.position(bytes.position() + bitmap.serializedSizeInBytes());
                if (!bitmap.validate()) {
                    throw new FormatException("its bitmap is not in order");
                }
                if (!bitmap.isEmpty()) {
                    bitmaps.put(magic == PORTABLE_MAGIC ? header : i, bitmap);
                }
            }
        } catch (FormatException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new FormatException("its bitmap does not parse", e);
        }
    }

    private void checkCardinality(long cardinality) {
        long count = cardinality();
        if (count != cardinality) {
            throw new FormatException("it deletes %d rows where the log says %d".formatted(count, cardinality));
        }
    }

    /** Fails if the vector deletes a row beyond the file's row count. */
    void checkAgainst(long rowCount) throws IOException {
        if (!bitmaps.isEmpty()
                && (bitmaps.firstKey() < 0
                        || index(
                                        bitmaps.lastKey(),
                                        bitmaps.lastEntry().getValue().last())
                                >= rowCount)) {
            throw requireNonNull(errors).classify(new FormatException("it deletes a row that the file does not have"));
        }
    }

    public boolean isEmpty() {
        return bitmaps.isEmpty();
    }

    public long cardinality() {
        return bitmaps.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
    }

    public void add(long row) {
        bitmaps.computeIfAbsent((int) (row >>> 32), unused -> new RoaringBitmap())
                .add((int) row);
    }

    public boolean contains(long row) {
        RoaringBitmap bitmap = bitmaps.get((int) (row >>> 32));
        return bitmap != null && bitmap.contains((int) row);
    }

    public boolean containsAll(DeletionBitmap other) {
        return other.bitmaps.entrySet().stream()
                .allMatch(theirs -> bitmaps.getOrDefault(theirs.getKey(), new RoaringBitmap())
                        .contains(theirs.getValue()));
    }

    /** Encodes the rows in the protocol's portable layout. */
    public DeletionVector toInlineVector() {
        bitmaps.values().forEach(RoaringBitmap::runOptimize);
        int size = Integer.BYTES
                + Long.BYTES
                + bitmaps.values().stream()
                        .mapToInt(bitmap -> Integer.BYTES + bitmap.serializedSizeInBytes())
                        .sum();
        ByteBuffer bytes = ByteBuffer.allocate(size)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(PORTABLE_MAGIC)
                .putLong(bitmaps.size());
        bitmaps.forEach((high, bitmap) -> bitmap.serialize(bytes.putInt(high)));
        return new DeletionVector("i", Z85.encode(bytes.array()), null, size, cardinality());
    }

    /** Removes the rows that are also in the other bitmap. */
    void subtract(DeletionBitmap other) {
        other.bitmaps.forEach((high, theirs) -> bitmaps.computeIfPresent(high, (unused, ours) -> {
            ours.andNot(theirs);
            return ours.isEmpty() ? null : ours;
        }));
    }

    /**
     * Writes the positions of the deleted rows among the {@code rows} rows from {@code first} on, and returns their
     * number.
     */
    int selectDeleted(long first, int rows, int[] own) {
        int count = 0;
        long last = first + rows - 1;
        for (Map.Entry<Integer, RoaringBitmap> entry : bitmaps.subMap(
                        (int) (first >>> 32), true, (int) (last >>> 32), true)
                .entrySet()) {
            int high = entry.getKey();
            PeekableIntIterator members = entry.getValue().getIntIterator();
            members.advanceIfNeeded((int) Math.max(first, index(high, 0)));
            while (members.hasNext() && index(high, members.peekNext()) <= last) {
                own[count++] = (int) (index(high, members.next()) - first);
            }
        }
        return count;
    }

    /**
     * Writes the positions of the live rows among the {@code rows} rows from {@code first} on, and returns their
     * number.
     */
    int selectLive(long first, int rows, int[] live) {
        int count = 0;
        int row = 0;
        long last = first + rows - 1;
        for (int high = (int) (first >>> 32); high <= (int) (last >>> 32); high++) {
            RoaringBitmap bitmap = bitmaps.get(high);
            if (bitmap == null) {
                continue;
            }
            PeekableIntIterator deleted = bitmap.getIntIterator();
            deleted.advanceIfNeeded((int) Math.max(first, index(high, 0)));
            while (deleted.hasNext() && index(high, deleted.peekNext()) <= last) {
                for (int skipped = (int) (index(high, deleted.next()) - first); row < skipped; row++) {
                    live[count++] = row;
                }
                row++;
            }
        }
        while (row < rows) {
            live[count++] = row++;
        }
        return count;
    }

    private static long index(int high, int low) {
        return (long) high << 32 | Integer.toUnsignedLong(low);
    }
}
