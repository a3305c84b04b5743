package io.flinkdelta.parquet;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.shredding.Column;
import io.flinkdelta.vector.ValueVector;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A column below a Variant. It falls behind while nobody asks for it, and catches up when somebody does. */
final class LazyColumn implements Column {
    private final Stored stored;
    private final Function<SchemaNode, ChunkReader> openLeaf;
    private final LazyGroup parent;
    private final BatchRange batch;
    private final ValueVector values;
    private @Nullable LeafReader shared;
    private long decodedBatch = -1;

    /** A leaf, and how it becomes the type that it is held as. */
    record Stored(SchemaNode leaf, Primitive type, Conversion conversion) {}

    LazyColumn(Stored stored, Function<SchemaNode, ChunkReader> openLeaf, LazyGroup parent, BatchRange batch) {
        this.stored = stored;
        this.openLeaf = openLeaf;
        this.parent = parent;
        this.batch = batch;
        values = ValueVector.of(stored.type());
    }

    @Override
    public void open() {
        if (shared == null) {
            shared = newReader();
        }
    }

    @Override
    public ValueVector values() {
        if (decodedBatch != batch.id) {
            LeafReader reader = requireNonNull(shared);
            if (decodedBatch == batch.id - 1 && batch.kept != null) {
                // The filter read it, and has dropped rows since.
                reader.narrow(batch.kept, batch.rows, values);
            } else {
                reader.read(values);
            }
            parent.learnFrom(reader.levels());
            decodedBatch = batch.id;
        }
        return values;
    }

    @Override
    public boolean isAllNull() {
        values();
        return requireNonNull(shared).levels().values == 0;
    }

    @Override
    public Class<? extends ValueVector> vectorClass() {
        return values.getClass();
    }

    @Override
    public Consumer<ValueVector> openDirect() {
        LeafReader own = newReader();
        return into -> {
            own.read(into);
            parent.learnFrom(own.levels());
        };
    }

    LeafProbe probe(ParquetFile file) {
        return new LeafProbe(file, stored.leaf(), stored.type(), stored.conversion());
    }

    private LeafReader newReader() {
        return new LeafReader(openLeaf.apply(stored.leaf()), parent.slots(), stored.type(), stored.conversion());
    }
}
