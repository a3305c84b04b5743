package io.flinkdelta.parquet;

import io.flinkdelta.shredding.ViewReader;
import io.flinkdelta.vector.Vector;
import java.util.List;

/** Reads a field that is a view of a Variant. */
record VariantReader(ViewReader view, LazyGroup variant) implements ColumnReader {
    @Override
    public void read(Vector into) {
        view.read(into);
    }

    @Override
    public Probe probe(List<Integer> path, ParquetFile file) {
        ViewReader.Scalar scalar = view.shreddedScalar();
        if (scalar == null) {
            return Probe.UNKNOWN;
        }
        return new ShreddedProbe(
                scalar,
                ((LazyColumn) scalar.typed().column()).probe(file),
                scalar.others() == null ? null : ((LazyColumn) scalar.others()).probe(file));
    }

    @Override
    public Levels levels() {
        return variant.levels();
    }

    @Override
    public boolean wrote(int slots) {
        return variant.size() == slots;
    }
}
