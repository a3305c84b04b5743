package io.flinkdelta.delta.scan.rewrite;

import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.GroupVector;
import io.flinkdelta.common.vector.RepeatedVector;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.VariantVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.format.variant.binary.VariantCanonicalizer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import net.openhft.hashing.LongTupleHashFunction;
import org.apache.flink.types.variant.BinaryVariant;

/**
 * Computes a 128-bit hash of each row of a batch, column by column. The seeds are random, so nobody can write two rows
 * that collide, and hashes of two instances cannot be compared. Owned by one thread.
 */
final class RowHasher {
    private final long highSeed = ThreadLocalRandom.current().nextLong();
    private final long lowSeed = ThreadLocalRandom.current().nextLong();
    private final LongTupleHashFunction ofBytes =
            LongTupleHashFunction.xx128(ThreadLocalRandom.current().nextLong());
    private final VariantCanonicalizer variants = new VariantCanonicalizer();
    private final long[] pair = new long[2];
    private Hashes rows = new Hashes(0);

    /**
     * The two halves of the hash of each slot. Each half absorbs a value through its own bijection, with the constants
     * of SplitMix64 and MurmurHash3.
     */
    static final class Hashes {
        final long[] high;
        final long[] low;

        Hashes(int size) {
            high = new long[size];
            low = new long[size];
        }

        void absorb(int slot, long intoHigh, long intoLow) {
            long a = high[slot] ^ intoHigh;
            long b = low[slot] + intoLow;
            a = (a ^ a >>> 30) * 0xBF58476D1CE4E5B9L;
            b = (b ^ b >>> 33) * 0xFF51AFD7ED558CCDL;
            a = (a ^ a >>> 27) * 0x94D049BB133111EBL;
            b = (b ^ b >>> 33) * 0xC4CEB9FE1A85EC53L;
            high[slot] = a ^ a >>> 31;
            low[slot] = b ^ b >>> 33;
        }
    }

    /** Rows of different versions get different hashes. The result is valid until the next call. */
    Hashes hash(RowBatch batch, long version) {
        rows = rows.high.length < batch.size() ? new Hashes(batch.size()) : rows;
        seed(rows, batch.size(), version);
        List<Vector> columns = batch.columns();
        for (int i = 0; i < columns.size(); i++) {
            // The change type differs between a row and its copy.
            if (!(batch.binding().outputs().get(i) instanceof ColumnBinding.FromMetadata metadata
                    && metadata.column() == MetadataColumn.CHANGE_TYPE)) {
                absorb(columns.get(i), batch.size(), rows);
            }
        }
        return rows;
    }

    private void seed(Hashes hashes, int size, long salt) {
        if (size > 0) {
            hashes.high[0] = highSeed;
            hashes.low[0] = lowSeed;
            hashes.absorb(0, salt, salt);
            Arrays.fill(hashes.high, 1, size, hashes.high[0]);
            Arrays.fill(hashes.low, 1, size, hashes.low[0]);
        }
    }

    private void absorb(Vector column, int size, Hashes into) {
        for (int slot = 0; column.mayHaveNulls() && slot < size; slot++) {
            if (column.isNull(slot)) {
                // No number is absorbed as two different halves.
                into.absorb(slot, highSeed, ~highSeed);
            }
        }
        if (column instanceof BytesVector bytes) {
            absorbBytes(bytes, size, into);
        } else if (column instanceof ValueVector numbers) {
            absorbNumbers(numbers, size, into);
        } else if (column instanceof VariantVector values) {
            absorbVariants(values, size, into);
        } else if (column instanceof RepeatedVector lists) {
            absorbEntries(lists, size, into);
        } else {
            absorbFields((StructVector) column, size, into);
        }
    }

    private static void absorbNumbers(ValueVector column, int size, Hashes into) {
        for (int slot = 0; slot < size; slot++) {
            if (!column.isNull(slot)) {
                long value = column.getNumber(slot);
                into.absorb(slot, value, value);
            }
        }
    }

    private void absorbBytes(BytesVector column, int size, Hashes into) {
        for (int slot = 0; slot < size; slot++) {
            if (!column.isNull(slot)) {
                ofBytes.hashBytes(column.data(), column.start(slot), column.length(slot), pair);
                // Equal bytes are different decimals in files of different scales.
                into.absorb(slot, pair[0] + column.scale(), pair[1] + column.scale());
            }
        }
    }

    /** A rewrite may shred a value in another way, which gives it other bytes. */
    private void absorbVariants(VariantVector column, int size, Hashes into) {
        for (int slot = 0; slot < size; slot++) {
            if (!column.isNull(slot)) {
                BinaryVariant value = variants.canonicalize((BinaryVariant) column.get(slot));
                ofBytes.hashBytes(value.getMetadata(), pair);
                into.absorb(slot, pair[0], pair[1]);
                ofBytes.hashBytes(value.getValue(), pair);
                into.absorb(slot, pair[0], pair[1]);
            }
        }
    }

    private void absorbFields(StructVector column, int size, Hashes into) {
        Hashes fields = hashChildren(column, size);
        for (int slot = 0; slot < size; slot++) {
            if (!column.isNull(slot)) {
                into.absorb(slot, fields.high[slot], fields.low[slot]);
            }
        }
    }

    private void absorbEntries(RepeatedVector column, int size, Hashes into) {
        int last = size - 1;
        while (last >= 0 && column.isNull(last)) {
            last--;
        }
        Hashes entries = hashChildren(column, last < 0 ? 0 : column.end(last));
        for (int slot = 0; slot <= last; slot++) {
            if (!column.isNull(slot)) {
                int count = column.end(slot) - column.start(slot);
                into.absorb(slot, count, count);
                for (int entry = column.start(slot); entry < column.end(slot); entry++) {
                    into.absorb(slot, entries.high[entry], entries.low[entry]);
                }
            }
        }
    }

    private Hashes hashChildren(GroupVector column, int size) {
        Hashes children = new Hashes(size);
        seed(children, size, -1);
        for (int i = 0; i < column.childCount(); i++) {
            absorb(column.child(i), size, children);
        }
        return children;
    }
}
