package io.flinkdelta.log;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.ColumnType.View;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.VariantPath;
import io.flinkdelta.parquet.ParquetReader;
import io.flinkdelta.parquet.Probe;
import io.flinkdelta.vector.BytesVector;
import io.flinkdelta.vector.LongVector;
import io.flinkdelta.vector.StructVector;
import io.flinkdelta.vector.ValueVector;
import io.flinkdelta.vector.VariantVector;
import io.flinkdelta.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.flink.types.variant.BinaryVariant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The statistics of a Parquet checkpoint's adds, from {@code stats_parsed} or else from {@code stats}.
 * Each is decoded only for the batches in which it is asked for, and is given up if it proves damaged.
 */
final class CheckpointStatistics {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointStatistics.class);

    private final List<StatisticsColumn> columns;
    private final @Nullable VariantBounds[] variants;
    private final JsonStatistics json;
    /** Each is one of the {@link #fields}. */
    private final List<OnDemand> sources = new ArrayList<>();

    /** Takes a reader that was opened with some of the {@link #fields}, from a position on. */
    CheckpointStatistics(List<StatisticsColumn> columns, ParquetReader reader, List<Field> fields, int position) {
        this.columns = columns;

        json = new JsonStatistics(columns);
        variants = VariantBounds.of(columns);
        for (int i = 0; i < fields.size(); i++) {
            if (reader.probe(List.of(position + i, 0)) != Probe.ABSENT) {
                sources.add(new OnDemand(reader, position + i, fields.get(i)));
            }
        }
    }

    /** What to ask of the checkpoint, the faster first. Each is the add once more, with one field. */
    static List<Field> fields(List<StatisticsColumn> columns) {
        List<Field> parsed = new ArrayList<>(List.of(Field.of("numRecords", Kind.LONG)));
        for (StatisticsColumn column : columns) {
            ColumnType bound = column.type() instanceof View view
                    ? view.scalarType() == null
                            ? Primitive.of(Kind.VOID)
                            : new View(view.column(), VariantPath.ROOT, Primitive.of(Kind.VARIANT))
                    : column.type();
            parsed.add(nested("minValues", column.path(), bound));
            parsed.add(nested("maxValues", column.path(), bound));
            parsed.add(nested("nullCount", column.path(), Primitive.of(Kind.LONG)));
        }
        return List.of(
                nested("add", List.of("stats_parsed"), new Struct(parsed)),
                nested("add", List.of("stats"), Primitive.of(Kind.STRING)));
    }

    private static Field nested(String name, List<String> below, ColumnType type) {
        return Field.of(
                name, below.isEmpty() ? type : Struct.of(nested(below.get(0), below.subList(1, below.size()), type)));
    }

    /** For a row of the reader's batch. */
    FileStatistics of(int row) throws IOException {
        for (Iterator<OnDemand> usable = sources.iterator(); usable.hasNext(); ) {
            try {
                FileStatistics statistics = read(usable.next().values().child(0), row);
                if (statistics != null) {
                    return statistics;
                }
            } catch (RuntimeException e) {
                LOG.warn(
                        "Reading files that could have been skipped, because statistics in a checkpoint are damaged",
                        e);
                usable.remove();
            }
        }
        return FileStatistics.unknown(columns.size());
    }

    private @Nullable FileStatistics read(Vector statistics, int row) {

        if (statistics.isNull(row)) {
            return null;
        }
        return statistics instanceof BytesVector text
                ? json.parse(text.data(), text.start(row), text.length(row))
                : parsed((StructVector) statistics, row);
    }

    private FileStatistics parsed(StructVector parts, int row) {
        Long rows = count(parts.child(0), row);
        Bounds[] bounds = new Bounds[columns.size()];
        for (int i = 0, part = 1; i < bounds.length; i++, part += 3) {
            bounds[i] = columns.get(i)
                    .bounds(
                            bound(leaf(parts.child(part)), row, i),
                            bound(leaf(parts.child(part + 1)), row, i),
                            count(leaf(parts.child(part + 2)), row),
                            rows);
        }
        return new FileStatistics(rows, Arrays.asList(bounds));
    }

    private static Vector leaf(Vector nested) {
        return nested instanceof StructVector struct ? leaf(struct.child(0)) : nested;
    }

    private static @Nullable Long count(Vector counts, int row) {
        return counts.isNull(row) || ((LongVector) counts).get(row) < 0 ? null : ((LongVector) counts).get(row);
    }

    private @Nullable Constant bound(Vector bounds, int row, int column) {
        if (bounds.isNull(row)) {
            return null;
        } else if (columns.get(column).type() instanceof Primitive type) {
            return ((ValueVector) bounds).getConstant(row, type);
        }
        VariantBounds variant = variants[column];
        return variant == null ? null : variant.find((BinaryVariant) ((VariantVector) bounds).get(row));
    }
}
