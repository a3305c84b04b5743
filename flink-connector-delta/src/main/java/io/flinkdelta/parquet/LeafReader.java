package io.flinkdelta.parquet;

import io.flinkdelta.encoding.PhysicalType;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.vector.ValueVector;
import io.flinkdelta.vector.Vector;
import java.util.List;

/** Reads a field of a primitive type. */
final class LeafReader implements ColumnReader {
    private final ChunkReader chunk;
    private final Slots slots;
    private final Primitive type;
    private final Conversion conversion;

    /** Takes the file's values when they have another form than the requested ones. */
    private final ValueVector stored;

    private int written;

    LeafReader(ChunkReader chunk, Slots slots, Primitive type, Conversion conversion) {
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
            throw e.in("column `" + chunk.leaf().path() + "`");
        }
        if (levels.values == 0 && slots.repetition() == 0) {
            written = levels.size;
            into.setAllNull();
            return;
        }
        written = levels.writeNulls(into, slots, chunk.leaf().definition());
        if (into.mayHaveNulls()) {
            into.spread(levels.values, into.writeNulls(written), written);
        }
    }

    /** Keeps some rows of what it last read into the vector. */
    void narrow(int[] rows, int count, ValueVector read) {
        chunk.levels().keep(rows, count, slots, read::keepSlots);
    }

    @Override
    public Probe probe(List<Integer> path, ParquetFile file) {
        return new LeafProbe(file, chunk.leaf(), type, conversion);
    }

    @Override
    public Levels levels() {
        return chunk.levels();
    }

    @Override
    public boolean wrote(int count) {
        return written == count;
    }
}
