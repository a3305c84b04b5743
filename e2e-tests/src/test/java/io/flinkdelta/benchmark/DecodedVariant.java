package io.flinkdelta.benchmark;

import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.e2e.PathTables;
import io.flinkdelta.format.parquet.reader.ParquetReader;
import io.flinkdelta.format.variant.binary.ValueType;
import io.flinkdelta.format.variant.shredding.ColumnGroup;
import io.flinkdelta.format.variant.shredding.LeafColumn;
import io.flinkdelta.format.variant.shredding.ShreddedNode;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Fields;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Scalars;
import io.flinkdelta.format.variant.shredding.ShreddedVariant;
import io.flinkdelta.format.variant.shredding.VariantErrorHandler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The Variant column of a file, decoded into batches beforehand. No event is NULL, so no Parquet group is NULL either.
 */
final class DecodedVariant implements ColumnGroup {
    private final List<StructVector> batches = new ArrayList<>();
    private final List<Integer> sizes = new ArrayList<>();
    private final Vector shape = Vector.of(Struct.of());
    private final int[] allSlots = IntStream.range(0, 1 << 16).toArray();
    private final ShreddedVariant stored;
    private int current;

    /** Decodes the columns behind some fields. */
    DecodedVariant(Layout layout, List<String> fields) throws IOException {
        Field value = Field.of("value", TypeKind.BINARY);
        Struct typed = new Struct(fields.stream()
                .map(name -> Field.of(name, Struct.of(value, Field.of("typed_value", Events.typeOf(name)))))
                .toList());
        Struct type = Struct.of(
                Field.of("v", Struct.of(Field.of("metadata", TypeKind.BINARY), value, Field.of("typed_value", typed))));
        Path file = layout.file();
        DeltaTable folder = PathTables.open(file.getParent());
        try (ParquetReader reader = ParquetReader.open(
                folder.io(),
                folder.root().child(file.getFileName().toString()),
                Files.size(file),
                type,
                VariantErrorHandler.FATAL,
                Prefetcher.NONE)) {
            StructVector batch = new StructVector(type);
            for (int size; (size = reader.next()) > 0; batch = new StructVector(type)) {
                reader.read(0, batch.child(0));
                batches.add((StructVector) batch.child(0));
                sizes.add(size);
            }
        }
        Map<String, ShreddedNode> byName = new HashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            Primitive held = Events.typeOf(fields.get(i));
            ValueType kind = held.is(TypeKind.STRING)
                    ? ValueType.STRING
                    : held.is(TypeKind.LONG) ? ValueType.INT64 : ValueType.DECIMAL4;
            Scalars scalars = new Scalars(new Leaf(2, i, 1), kind, held.scale());
            byName.put(fields.get(i), new ShreddedNode(this, true, new Leaf(2, i, 0), scalars));
        }
        Fields shredded = layout == Layout.SHREDDED ? new Fields(this, byName) : null;
        stored = new ShreddedVariant(new Leaf(0), new ShreddedNode(this, false, new Leaf(1), shredded));
    }

    ShreddedVariant stored() {
        return stored;
    }

    int batchCount() {
        return batches.size();
    }

    void moveTo(int batch) {
        current = batch;
    }

    @Override
    public int size() {
        return sizes.get(current);
    }

    @Override
    public Vector structure() {
        return shape;
    }

    @Override
    public void writeStructure(Vector into) {
        into.setNoNulls();
    }

    @Override
    public int variantOf(int slot) {
        return slot;
    }

    @Override
    public long rowOf(int slot) {
        return sizes.stream().limit(current).mapToLong(Integer::longValue).sum() + slot;
    }

    private final class Leaf implements LeafColumn {
        private final int[] path;

        Leaf(int... path) {
            this.path = path;
        }

        @Override
        public void open() {}

        @Override
        public ValueVector values() {
            Vector vector = batches.get(current);
            for (int position : path) {
                vector = ((StructVector) vector).child(position);
            }
            return (ValueVector) vector;
        }

        @Override
        public boolean isAllNull() {
            ValueVector values = values();
            return IntStream.range(0, size()).allMatch(values::isNull);
        }

        @Override
        public Class<? extends ValueVector> vectorClass() {
            return values().getClass();
        }

        /** A reader would decode into the output. The copy that stands in for that is measured too. */
        @Override
        public Consumer<ValueVector> openDirect() {
            return into -> {
                into.reserve(size());
                into.copyNulls(values(), size());
                if (into instanceof LongVector longs) {
                    System.arraycopy(((LongVector) values()).values(), 0, longs.values(), 0, size());
                } else {
                    into.gather(values(), allSlots, 0, size());
                }
            };
        }
    }
}
