package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.expr.BoundsEvaluator;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.RowView;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.parquet.metadata.TypeAnnotation;
import io.flinkdelta.format.parquet.pruning.BoundsSource;
import io.flinkdelta.format.parquet.pruning.RowGroupPruner;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.shredding.VariantErrorHandler;
import io.flinkdelta.system.fuzz.Parser;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;

/** A file, read as its own schema says: once whole, and once with a filter that consults all its indexes. */
public final class ParquetParser implements Parser {
    /** A few sound bytes can hold billions of rows. */
    public static final int MOST_ROWS = 20_000;

    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>(ParquetSeeds.generated());
        List<byte[]> fixtures = Parser.fixtures(
                "(?!.*_delta_log).*(every-type|encodings|legacy|nested|variant|widening|traps).*\\.parquet");
        for (byte[] file : fixtures) {
            seeds.add(file);
            seeds.add(ParquetSeeds.unprotected(file));
        }
        return seeds;
    }

    @Override
    public void parse(byte[] input, Path scratch) throws IOException {
        Location file =
                Tables.locate(Parser.write(scratch.resolve("data"), input).toString());
        Struct type;
        try (ParquetFile opened = ParquetFile.open(Tables.IO, file, input.length)) {
            type = fieldsOf(SchemaNode.parse(opened.footer().getSchema()), 0);
        }
        read(file, input.length, type, false);
        read(file, input.length, type, true);
    }

    private static void read(Location file, long size, Struct type, boolean isFiltered) throws IOException {
        StructVector batch = new StructVector(type);
        RowView view = new RowView(
                IntStream.range(0, type.fields().size()).mapToObj(batch::child).toArray(Vector[]::new));
        LogicalType flink = Scans.rowType(type);
        try (ParquetReader reader = ParquetReader.open(Tables.IO, file, size, type, new Lenient(), Prefetcher.NONE)) {
            if (isFiltered) {
                reader.pruneBy(pruner(reader, type));
            }
            for (int rows, total = 0; total < MOST_ROWS && (rows = reader.next()) > 0; total += rows) {
                int[] kept = isFiltered
                        ? new int[] {rows - 1}
                        : IntStream.range(0, rows).toArray();
                if (kept.length < rows) {
                    reader.retainRows(kept, kept.length);
                }
                for (int column = 0; column < type.fields().size(); column++) {
                    reader.read(column, batch.child(column));
                }
                for (int row = 0; row < kept.length; row += 1 + row / 4) {
                    view.moveTo(row);
                    touch(view, flink);
                }
            }
        }
    }

    /** Gets the values as Flink would, but only the first and last of a collection, which can be large. */
    private static void touch(Object value, LogicalType type) {
        List<LogicalType> children = type.getChildren();
        if (value instanceof RowData row) {
            for (int i = 0; i < children.size(); i++) {
                touch(RowData.createFieldGetter(children.get(i), i).getFieldOrNull(row), children.get(i));
            }
        } else if (value instanceof MapData map) {
            touch(map.valueArray(), new ArrayType(children.get(1)));
        } else if (value instanceof ArrayData array && array.size() > 0) {
            ArrayData.ElementGetter getter = ArrayData.createElementGetter(children.get(0));
            touch(getter.getElementOrNull(array, 0), children.get(0));
            if (array.size() > 1) {
                touch(getter.getElementOrNull(array, array.size() - 1), children.get(0));
            }
        } else if (value instanceof StringData text) {
            text.toBytes();
        }
    }

    /** Prunes by a filter in which any of the columns equals 1. */
    private static RowGroupPruner pruner(ParquetReader reader, Struct type) {
        List<BoundsSource> boundsSources = new ArrayList<>();
        List<Predicate> tests = new ArrayList<>();
        for (int column = 0; column < type.fields().size(); column++) {
            ColumnType declared = type.fields().get(column).type();
            if ((declared instanceof VariantProjection projection ? projection.scalarType() : declared)
                            instanceof Primitive scalar
                    && !scalar.is(TypeKind.VOID)) {
                boolean isBytes = ValueVector.of(scalar) instanceof BytesVector;
                Constant one = isBytes ? new Constant.OfBytes(new byte[] {1}) : new Constant.OfLong(1);
                boolean isListed = scalar.kind().isInteger() || scalar.is(TypeKind.STRING);
                tests.add(
                        isListed
                                ? new Predicate.In(boundsSources.size(), List.of(one))
                                : new Predicate.IsNull(boundsSources.size()));
                boundsSources.add(reader.boundsSource(List.of(column)));
            }
        }
        return new RowGroupPruner(
                new BoundsEvaluator(new Predicate.Or(tests), false),
                boundsSources,
                new SimpleCounter(),
                new SimpleCounter());
    }

    private static Struct fieldsOf(SchemaNode group, int depth) {
        List<Field> fields = new ArrayList<>();
        for (SchemaNode child : group.children()) {
            ColumnType type = typeOf(child, depth + 1);
            if (type instanceof VariantProjection whole) {
                for (String path : List.of("", ".a", ".id", "[0]")) {
                    fields.add(field(
                            fields,
                            child,
                            new VariantProjection(
                                    whole.column(), VariantPath.parse(path), Primitive.of(TypeKind.LONG))));
                    fields.add(field(
                            fields,
                            child,
                            new VariantProjection(
                                    whole.column(),
                                    VariantPath.parse(path),
                                    new ArrayOf(Primitive.of(TypeKind.STRING), true))));
                }
            }
            fields.add(field(fields, child, child.isRepeated() ? new ArrayOf(type, true) : type));
        }
        return new Struct(fields);
    }

    private static Field field(List<Field> earlier, SchemaNode node, ColumnType type) {
        return new Field("f" + earlier.size(), node.name(), null, type, true);
    }

    private static ColumnType typeOf(SchemaNode node, int depth) {
        if (node.isLeaf() || node.children().isEmpty() || depth > 20) {
            return node.isLeaf() ? scalarOf(node) : Primitive.of(TypeKind.VOID);
        }
        List<SchemaNode> entry = node.children().get(0).children();
        if (node.isMap() && entry.size() == 2) {
            return new MapOf(typeOf(entry.get(0), depth + 1), typeOf(entry.get(1), depth + 1), true);
        } else if (node.isList()) {
            SchemaNode repeated = node.children().get(0);
            boolean isElement = entry.size() != 1 || repeated.name().matches("array|.*_tuple");
            return new ArrayOf(typeOf(isElement ? repeated : entry.get(0), depth + 1), true);
        }
        boolean isVariant =
                node.children().stream().anyMatch(child -> child.name().equals("metadata"));
        return isVariant
                ? new VariantProjection("v", VariantPath.ROOT, Primitive.of(TypeKind.VARIANT))
                : fieldsOf(node, depth);
    }

    /** Returns the stored type or a wider one, depending on the column's position. */
    private static Primitive scalarOf(SchemaNode leaf) {
        boolean widens = leaf.column() % 2 == 1;
        TypeAnnotation annotation = TypeAnnotation.of(leaf.element());
        return switch (annotation.category()) {
            case DECIMAL ->
                Primitive.decimal(
                        widens || annotation.digits() > 18 ? 38 : 18, Math.max(0, Math.min(annotation.scale(), 18)));
            case DATE -> Primitive.of(widens ? TypeKind.TIMESTAMP_NTZ : TypeKind.DATE);
            case TIMESTAMP -> Primitive.of(TypeKind.TIMESTAMP);
            case OTHER -> Primitive.of(TypeKind.VOID);
            case NONE, SIGNED, UNSIGNED ->
                switch (leaf.element().getType()) {
                    case BOOLEAN -> Primitive.of(TypeKind.BOOLEAN);
                    case INT32 -> Primitive.of(widens ? TypeKind.DOUBLE : TypeKind.LONG);
                    case INT64 -> widens ? Primitive.decimal(25, 2) : Primitive.of(TypeKind.LONG);
                    case FLOAT, DOUBLE -> Primitive.of(TypeKind.DOUBLE);
                    case INT96 -> Primitive.of(TypeKind.TIMESTAMP);
                    case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Primitive.of(widens ? TypeKind.BINARY : TypeKind.STRING);
                };
        };
    }

    /** As a query that sets {@code variant.on-mismatch} to null. */
    private static final class Lenient implements VariantErrorHandler {
        @Override
        public void mismatch(long row, String path, ColumnType declared, ValueCursor found) {}

        @Override
        public void damaged(long row, String path, FormatException cause) {
            throw cause;
        }

        @Override
        public void limitExceeded(long row, String path, LimitException cause) {
            throw cause;
        }
    }
}
