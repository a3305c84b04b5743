package io.flinkdelta.delta.log.parse;

import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.IntVector;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.VariantVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.delta.log.stats.FileStatistics;
import io.flinkdelta.delta.log.stats.JsonStatisticsParser;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.delta.log.stats.VariantStatistics;
import io.flinkdelta.format.parquet.pruning.BoundsSource;
import io.flinkdelta.format.parquet.reader.ParquetReader;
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
 * Reads the statistics of a Parquet checkpoint's adds, from {@code stats_parsed} or else from {@code stats}. Each
 * column is decoded only for the batches that need it, and is abandoned if it turns out to be damaged.
 */
final class CheckpointStatistics {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointStatistics.class);

    private final List<StatisticsColumn> columns;
    private final @Nullable VariantStatistics[] variants;
    private final JsonStatisticsParser json;
    /** The usable columns, each one of the {@link #fields}. */
    private final List<LazyCheckpointColumn> sources = new ArrayList<>();

    /** The reader must have been opened with the given {@link #fields}, starting at the given position. */
    CheckpointStatistics(List<StatisticsColumn> columns, ParquetReader reader, List<Field> fields, int position) {
        this.columns = columns;

        json = new JsonStatisticsParser(columns);
        variants = VariantStatistics.of(columns);
        for (int i = 0; i < fields.size(); i++) {
            if (reader.boundsSource(List.of(position + i, 0)) != BoundsSource.ABSENT) {
                sources.add(new LazyCheckpointColumn(reader, position + i, fields.get(i)));
            }
        }
    }

    /**
     * Returns the fields to request from the checkpoint, the faster one first. Each is another projection of the add,
     * with a single field.
     */
    static List<Field> fields(List<StatisticsColumn> columns) {
        List<Field> parsed = new ArrayList<>(
                List.of(Field.of("numRecords", TypeKind.LONG), Field.of("tightBounds", TypeKind.BOOLEAN)));
        for (StatisticsColumn column : columns) {
            ColumnType bound = column.type() instanceof VariantProjection projection
                    ? projection.scalarType() == null
                            ? Primitive.of(TypeKind.VOID)
                            : new VariantProjection(
                                    projection.column(), VariantPath.ROOT, Primitive.of(TypeKind.VARIANT))
                    : column.type();
            parsed.add(nested("minValues", column.path(), bound));
            parsed.add(nested("maxValues", column.path(), bound));
            parsed.add(nested("nullCount", column.path(), Primitive.of(TypeKind.LONG)));
        }
        return List.of(
                nested("add", List.of("stats_parsed"), new Struct(parsed)),
                nested("add", List.of("stats"), Primitive.of(TypeKind.STRING)));
    }

    private static Field nested(String name, List<String> below, ColumnType type) {
        return Field.of(
                name, below.isEmpty() ? type : Struct.of(nested(below.get(0), below.subList(1, below.size()), type)));
    }

    /** Returns the statistics of a row in the reader's current batch. */
    FileStatistics of(int row) throws IOException {
        for (Iterator<LazyCheckpointColumn> usable = sources.iterator(); usable.hasNext(); ) {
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
        ColumnBounds[] bounds = new ColumnBounds[columns.size()];
        for (int i = 0, part = 2; i < bounds.length; i++, part += 3) {
            bounds[i] = columns.get(i)
                    .bounds(
                            bound(leaf(parts.child(part)), row, i),
                            bound(leaf(parts.child(part + 1)), row, i),
                            count(leaf(parts.child(part + 2)), row),
                            rows);
        }
        IntVector tight = (IntVector) parts.child(1);
        return new FileStatistics(rows, Arrays.asList(bounds), !tight.isNull(row) && tight.get(row) != 0);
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
        VariantStatistics variant = variants[column];
        return variant == null ? null : variant.find((BinaryVariant) ((VariantVector) bounds).get(row));
    }
}
