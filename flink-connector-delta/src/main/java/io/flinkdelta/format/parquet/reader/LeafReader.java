package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.parquet.convert.ValueConversion;
import io.flinkdelta.format.parquet.encoding.PhysicalType;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.pruning.BoundsSource;
import io.flinkdelta.format.parquet.pruning.LeafBoundsSource;
import java.util.List;

/** Reads a field of a primitive type. */
final class LeafReader implements ColumnReader {
    private final ColumnChunkReader chunk;
    private final SlotLevels slots;
    private final Primitive type;
    private final ValueConversion conversion;

    /** Holds the decoded values if the file's type needs another class of vector than the requested type. */
    private final ValueVector stored;

    private int written;

    LeafReader(ColumnChunkReader chunk, SlotLevels slots, Primitive type, ValueConversion conversion) {
        this.type = type;
        this.chunk = chunk;
        this.slots = slots;
        this.conversion = conversion;
        stored = PhysicalType.of(chunk.leaf().element()).newVector();
    }

    @Override
    public void read(Vector vector) {
        ValueVector into = (ValueVector) vector;
        ValueVector decoded = into.getClass() == stored.getClass() ? into : stored;
        Levels levels = chunk.levels();
        try {
            chunk.read(decoded);
            into.reserve(levels.values);
            conversion.apply(decoded, into, levels.values);
        } catch (FormatException e) {
            throw e.locatedIn("column `" + chunk.leaf().path() + "`");
        }
        if (levels.values == 0 && slots.repetition() == 0) {
            written = levels.size;
            into.setAllNull();
            return;
        }
        written = levels.writeNulls(into, slots, chunk.leaf().definition());
        if (into.mayHaveNulls()) {
            into.spreadToSlots(levels.values, into.writeNulls(written), written);
        }
    }

    /** Keeps only the given rows of the batch that was last read into the vector. */
    void narrow(int[] rows, int count, ValueVector read) {
        chunk.levels().retainRows(rows, count, slots, read::compact);
    }

    @Override
    public BoundsSource boundsSource(List<Integer> path, ParquetFile file) {
        return new LeafBoundsSource(file, chunk.leaf(), type, conversion);
    }

    @Override
    public Levels levels() {
        return chunk.levels();
    }

    @Override
    public boolean hasSlotCount(int count) {
        return written == count;
    }
}
