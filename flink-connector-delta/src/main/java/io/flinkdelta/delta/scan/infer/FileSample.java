package io.flinkdelta.delta.scan.infer;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.vector.GroupVector;
import io.flinkdelta.common.vector.RepeatedVector;
import io.flinkdelta.common.vector.StructVector;
import io.flinkdelta.common.vector.VariantVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.scan.read.SliceReader;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.FileErrors;
import io.flinkdelta.format.parquet.reader.ParquetReader;
import io.flinkdelta.format.variant.binary.MetadataCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.infer.ObservedType;
import io.flinkdelta.format.variant.shredding.VariantErrorHandler;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.flink.types.variant.BinaryVariant;

/**
 * What one file shows of a table's Variants: its shredding, and its first rows, deleted ones included. Owned by one
 * thread.
 */
final class FileSample {
    private final Struct wanted;
    private final IdentityHashMap<VariantProjection, ObservedType> observed = new IdentityHashMap<>();
    private final MetadataCursor keys = new MetadataCursor();
    private final ValueCursor value = new ValueCursor(keys);
    private long bytes;

    /** Takes the columns to read, and the projections in them. */
    FileSample(Struct wanted, List<VariantProjection> variants) {
        this.wanted = wanted;
        variants.forEach(variant -> observed.put(variant, new ObservedType()));
    }

    ObservedType of(VariantProjection variant) {
        return requireNonNull(observed.get(variant));
    }

    /**
     * A value that cannot be read is left for a query to report. Any zone serves for old timestamps, since only their
     * kind matters.
     */
    FileSample read(DeltaTable table, long version, AddFile file, int maxRows, int maxBytes) throws IOException {
        try (ParquetReader reader = ParquetReader.openData(
                table.io(),
                table.resolve(file.path()),
                file.size(),
                wanted,
                ZoneOffset.UTC,
                VariantErrorHandler.IGNORING,
                Prefetcher.FOR_DATA_FILES)) {
            reader.stopAt(maxRows);
            StructVector batch = new StructVector(wanted);
            for (int rows; bytes < maxBytes && (rows = reader.next()) > 0; ) {
                for (int column = 0; column < batch.childCount(); column++) {
                    reader.read(column, batch.child(column));
                }
                for (int row = 0; row < rows && bytes < maxBytes; row++) {
                    observeChildren(wanted, batch, row);
                }
            }
            observed.forEach(reader::observeShredding);
            return this;
        } catch (IOException | RuntimeException e) {
            String name = "data file %s of version %d, from which the typed view is inferred,"
                    .formatted(file.path(), version);
            throw new FileErrors(table, name, SliceReader.IF_MISSING, SliceReader.IF_DAMAGED).classify(e);
        }
    }

    private void observe(ColumnType type, Vector vector, int slot) {
        if (vector.isNull(slot)) {
            return;
        }
        if (type instanceof VariantProjection variant) {
            BinaryVariant encoded = (BinaryVariant) ((VariantVector) vector).get(slot);
            keys.moveTo(encoded.getMetadata(), 0, encoded.getMetadata().length);
            value.decode(encoded.getValue(), 0, encoded.getValue().length);
            bytes += encoded.getValue().length + encoded.getMetadata().length;
            of(variant).add(value);
        } else if (vector instanceof RepeatedVector entries) {
            for (int entry = entries.start(slot); entry < entries.end(slot); entry++) {
                observeChildren(type, entries, entry);
            }
        } else {
            observeChildren(type, (GroupVector) vector, slot);
        }
    }

    private void observeChildren(ColumnType type, GroupVector group, int slot) {
        for (int child = 0; child < group.childCount(); child++) {
            observe(type.children().get(child).type(), group.child(child), slot);
        }
    }
}
