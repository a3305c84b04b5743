package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.pruning.BoundsSource;
import io.flinkdelta.format.parquet.pruning.ShreddedBoundsSource;
import io.flinkdelta.format.variant.shredding.ProjectionReader;
import java.util.List;

/** Reads a field that is a projection of a Variant. */
record VariantColumnReader(ProjectionReader projectionReader, LazyGroup variant) implements ColumnReader {
    @Override
    public void read(Vector into) {
        projectionReader.read(into);
    }

    @Override
    public BoundsSource boundsSource(List<Integer> path, ParquetFile file) {
        ProjectionReader.Scalar scalar = projectionReader.shreddedScalar();
        if (scalar == null) {
            return BoundsSource.UNKNOWN;
        }
        return new ShreddedBoundsSource(
                scalar,
                ((LazyColumn) scalar.typed().column()).boundsSource(file),
                scalar.value() == null ? null : ((LazyColumn) scalar.value()).boundsSource(file));
    }

    @Override
    public Levels levels() {
        return variant.levels();
    }

    @Override
    public boolean hasSlotCount(int slots) {
        return variant.size() == slots;
    }
}
