package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.PathFinder;
import io.flinkdelta.format.variant.convert.VariantConverter;

/** Reads a path that is not shredded, by searching the encoded bytes in place. */
final class UnshreddedPathReader extends ConvertingReader {
    private final LeafColumn column;
    private final PathFinder path;
    private BytesVector encoded = new BytesVector(0);

    UnshreddedPathReader(LeafColumn column, VariantPath path, BatchCursor cursor, VariantConverter converter) {
        super(cursor, converter);
        column.open();
        this.column = column;
        this.path = new PathFinder(path);
    }

    @Override
    public void load(Vector into) {
        encoded = (BytesVector) column.values();
        if (!column.isAllNull()) {
            cursor.loadMetadata();
        }
    }

    @Override
    boolean find(int slot) {
        return cursor.decode(encoded) && path.follow(cursor.value);
    }
}
