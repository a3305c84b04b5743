package io.flinkdelta.shredding;

import io.flinkdelta.convert.Monotone;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.View;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.VariantPath;
import io.flinkdelta.shredding.Shredded.Fields;
import io.flinkdelta.shredding.Shredded.Scalars;
import io.flinkdelta.variant.Keys;
import io.flinkdelta.variant.Value;
import io.flinkdelta.vector.ValueVector;
import io.flinkdelta.vector.Vector;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Reads one view of a Variant column from one file. Owned by one thread. */
@Internal
public final class ViewReader {
    private final Group variant;
    private final Route route;
    private final Picks all = new Picks();
    private final @Nullable Scalar shreddedScalar;

    /**
     * The column that a view of one scalar comes from.
     *
     * @param others has the values of another type than the column's
     */
    public record Scalar(Scalars typed, @Nullable Column others, Primitive declared) {
        /** A value of the column in the declared type; null if it does not fit. */
        public @Nullable Constant convert(Constant stored, Primitive held) {
            Value value = new Value(new Keys());
            typed.show(ValueVector.of(held, stored), 0, value);
            return Monotone.convert(value, declared);
        }
    }

    public ViewReader(StoredVariant stored, View view, Faults faults) {
        variant = stored.root().group();
        route = new RoutePlanner(stored.metadata(), faults, true).plan(stored.root(), view);
        shreddedScalar = findScalar(stored.root(), view);
    }

    private static @Nullable Scalar findScalar(Shredded root, View view) {
        Shredded node = root;
        for (VariantPath.Step step : view.path().steps()) {
            node = step instanceof VariantPath.Key key && node.typed() instanceof Fields fields
                    ? fields.byName().get(key.name())
                    : null;
            if (node == null) {
                return null;
            }
        }
        Primitive declared = view.scalarType();
        return declared != null
                        && node.typed() instanceof Scalars scalars
                        && Monotone.keepsOrder(scalars.type(), declared)
                ? new Scalar(scalars, node.value(), declared)
                : null;
    }

    /** Returns null unless the view is a shredded column in a type that keeps its order. */
    public @Nullable Scalar shreddedScalar() {
        return shreddedScalar;
    }

    /** Whether the file has no column in which a row could have the path. Then there is nothing to read. */
    public boolean isMissing() {
        return route == Route.MISSING;
    }

    /** Fills a vector of the view's type from the current batch. */
    public void read(Vector into) {
        route.load(into);
        all.setAll(variant.size());
        route.fill(all, into);
    }
}
