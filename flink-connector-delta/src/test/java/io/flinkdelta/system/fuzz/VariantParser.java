package io.flinkdelta.system.fuzz;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.format.variant.binary.MetadataCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.VariantCanonicalizer;
import io.flinkdelta.format.variant.binary.VariantJsonWriter;
import io.flinkdelta.format.variant.convert.VariantConverter;
import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.variant.BinaryVariant;

/** A Variant's metadata and then its value: as text, for Flink, in canonical form, and in views of every kind. */
final class VariantParser implements Parser {
    private static final Primitive WHOLE = Primitive.of(TypeKind.VARIANT);
    private static final List<ColumnType> VIEWS = Stream.concat(
                    PartitionValueInput.TYPES.stream(),
                    Stream.of(WHOLE, new Primitive(TypeKind.TIME, 3, 0), new Primitive(TypeKind.TIMESTAMP, 9, 0)))
            .<ColumnType>flatMap(type -> Stream.of(
                    type,
                    new ArrayOf(type, true),
                    new MapOf(Primitive.of(TypeKind.STRING), type, true),
                    Struct.of(Field.of("a", type), Field.of("id", new ArrayOf(type, true)))))
            .toList();

    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (String table : List.of("spark-variant-types", "spark-variant-history")) {
            ScanSpec spec = Scans.spec(
                    Tables.named(table), (RowType) Scans.type("ROW<v VARIANT>"), Map.of(), List.of(List.of(0)));
            for (FileSlice slice : Scans.files(spec)) {
                Scans.read(spec, slice, 0, row -> {
                    if (!row.isNullAt(0) && seeds.size() < 200) {
                        seeds.add(seed((BinaryVariant) row.getVariant(0)));
                    }
                });
            }
        }
        seeds.add(seed(Documents.toFlink(
                Documents.json("{\"a\":\"12.5\",\"id\":[1,2.5,\"2024-01-01\",null,{\"a\":[[true]]}]}"))));
        return seeds;
    }

    private static byte[] seed(BinaryVariant variant) {
        byte[] metadata = variant.getMetadata();
        return ByteBuffer.allocate(metadata.length + variant.getValue().length)
                .put(metadata)
                .put(variant.getValue())
                .array();
    }

    @Override
    public void parse(byte[] input, Path scratch) {
        MetadataCursor keys = new MetadataCursor();
        ValueCursor value = new ValueCursor(keys);
        value.decode(input, keys.moveToFront(input), input.length);
        for (ColumnType type : VIEWS) {
            Vector vector = Vector.of(type);
            VariantConverter converter =
                    VariantConverter.of(type, VariantRules.VIEW, "v", (path, declared, found) -> {});
            converter.begin(vector);
            converter.reserve(1);
            try {
                converter.set(0, value);
            } catch (FormatException damagedWhereThisViewLooks) {
                continue;
            }
            converter.end();
        }
        new VariantJsonWriter().write(value);

        // A value that was accepted for Flink must not fail later, where its file is unknown.
        BinaryVariant passed = new VariantCanonicalizer().canonicalize(value);
        try {
            if (!new VariantCanonicalizer().canonicalize(passed).equals(passed)) {
                throw new AssertionError("Canonical bytes are not their own canonical form");
            }
        } catch (FormatException e) {
            throw new AssertionError(e);
        }
    }
}
