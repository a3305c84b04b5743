package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.MetadataCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.convert.BoundsConverter;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Fields;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Scalars;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Reads one projection of a Variant column from one file. Owned by one thread. */
@Internal
public final class ProjectionReader {
    private final ColumnGroup variant;
    private final PathReader reader;
    private final SlotMapping all = new SlotMapping();
    private final @Nullable Scalar shreddedScalar;

    /**
     * The shredded column behind the projection of a single scalar.
     *
     * @param value the {@code value} column, which holds the values of other types
     */
    public record Scalar(Scalars typed, @Nullable LeafColumn value, Primitive declared, VariantRules rules) {
        /** Converts one of the column's values to the declared type. Returns null if it does not fit. */
        public @Nullable Constant convert(Constant stored, Primitive held) {
            ValueCursor value = new ValueCursor(new MetadataCursor());
            typed.moveCursor(ValueVector.of(held, stored), 0, value);
            return BoundsConverter.convert(value, declared, rules);
        }
    }

    public ProjectionReader(ShreddedVariant stored, VariantProjection projection, VariantErrorHandler errors) {
        variant = stored.root().group();
        reader = new PathReaderFactory(stored.metadata(), projection.rules(), errors, true)
                .create(stored.root(), projection);
        shreddedScalar = findScalar(stored.root(), projection);
    }

    private static @Nullable Scalar findScalar(ShreddedNode root, VariantProjection projection) {
        ShreddedNode node = root;
        for (VariantPath.Step step : projection.path().steps()) {
            node = step instanceof VariantPath.Key key && node.typed() instanceof Fields fields
                    ? fields.byName().get(key.name())
                    : null;
            if (node == null) {
                return null;
            }
        }
        Primitive declared = projection.scalarType();
        return declared != null
                        && node.typed() instanceof Scalars scalars
                        && BoundsConverter.preservesOrder(scalars.type(), declared, projection.rules())
                ? new Scalar(scalars, node.value(), declared, projection.rules())
                : null;
    }

    /** Returns null unless the projection is one shredded column, and its conversion preserves order. */
    public @Nullable Scalar shreddedScalar() {
        return shreddedScalar;
    }

    /** Whether the file has no column in which a row could have the path. Then there is nothing to read. */
    public boolean isMissing() {
        return reader == PathReader.MISSING;
    }

    /** Fills a vector of the projected type from the current batch. */
    public void read(Vector into) {
        reader.load(into);
        all.setAll(variant.size());
        reader.fill(all, into);
    }
}
