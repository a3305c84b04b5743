package io.flinkdelta.fuzz;

import io.flinkdelta.convert.Target;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.MapOf;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.Kind;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Slice;
import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.variant.CanonicalBytes;
import io.flinkdelta.variant.JsonWriter;
import io.flinkdelta.variant.Keys;
import io.flinkdelta.variant.Value;
import io.flinkdelta.vector.Vector;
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
    private static final Primitive WHOLE = Primitive.of(Kind.VARIANT);
    private static final List<ColumnType> VIEWS = Stream.concat(
                    PartitionValueParser.TYPES.stream(),
                    Stream.of(WHOLE, new Primitive(Kind.TIME, 3, 0), new Primitive(Kind.TIMESTAMP, 9, 0)))
            .<ColumnType>flatMap(type -> Stream.of(
                    type,
                    new ListOf(type, true),
                    new MapOf(Primitive.of(Kind.STRING), type, true),
                    Struct.of(Field.of("a", type), Field.of("id", new ListOf(type, true)))))
            .toList();

    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (String table : List.of("spark-variant-types", "spark-variant-history")) {
            ScanSpec spec = Scans.spec(
                    Tables.named(table), (RowType) Scans.type("ROW<v VARIANT>"), Map.of(), List.of(List.of(0)));
            for (Slice slice : Scans.files(spec)) {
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
        Keys keys = new Keys();
        Value value = new Value(keys);
        value.decode(input, keys.moveToFront(input), input.length);
        for (ColumnType type : VIEWS) {
            Vector vector = Vector.of(type);
            Target target = Target.of(type, "v", (path, declared, found) -> {});
            target.begin(vector);
            target.reserve(1);
            try {
                target.set(0, value);
            } catch (FormatException damagedWhereThisViewLooks) {
                continue;
            }
            target.end();
        }
        new JsonWriter().write(value);

        // What has passed for Flink must not fail later, where nobody knows its file.
        BinaryVariant passed = new CanonicalBytes().of(value);
        try {
            if (!new CanonicalBytes().of(passed).equals(passed)) {
                throw new AssertionError("Canonical bytes are not their own canonical form");
            }
        } catch (FormatException e) {
            throw new AssertionError(e);
        }
    }
}
