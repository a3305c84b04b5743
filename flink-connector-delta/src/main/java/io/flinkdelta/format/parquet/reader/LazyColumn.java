package io.flinkdelta.format.parquet.reader;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.format.parquet.convert.ValueConversion;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.parquet.pruning.LeafBoundsSource;
import io.flinkdelta.format.variant.shredding.LeafColumn;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A leaf column below a Variant. It is not decoded for batches that do not need it, and skips ahead when it is next
 * needed.
 */
final class LazyColumn implements LeafColumn {
    private final Stored stored;
    private final Function<SchemaNode, ColumnChunkReader> openLeaf;
    private final LazyGroup parent;
    private final RowSelection batch;
    private final ValueVector values;
    private @Nullable LeafReader shared;
    private long decodedBatch = -1;

    /** A leaf, the type that it is decoded as, and the conversion to that type. */
    record Stored(SchemaNode leaf, Primitive type, ValueConversion conversion) {}

    LazyColumn(Stored stored, Function<SchemaNode, ColumnChunkReader> openLeaf, LazyGroup parent, RowSelection batch) {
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
                // The filter has already decoded this batch, and has dropped some rows since.
                reader.narrow(batch.kept, batch.rows, values);
            } else {
                reader.read(values);
            }
            parent.onLevelsDecoded(reader.levels());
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
            parent.onLevelsDecoded(own.levels());
        };
    }

    LeafBoundsSource boundsSource(ParquetFile file) {
        return new LeafBoundsSource(file, stored.leaf(), stored.type(), stored.conversion());
    }

    private LeafReader newReader() {
        return new LeafReader(openLeaf.apply(stored.leaf()), parent.slots(), stored.type(), stored.conversion());
    }
}
