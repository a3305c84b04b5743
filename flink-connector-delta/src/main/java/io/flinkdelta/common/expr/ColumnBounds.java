package io.flinkdelta.common.expr;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.TypeKind;
import java.util.Collections;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What is known about one column in a file, a row group or a page. The source of the bounds has already widened them to
 * allow for the known faults of writers.
 */
@Internal
public final class ColumnBounds {
    private static final Primitive NO_TYPE = Primitive.of(TypeKind.VOID);

    public static final ColumnBounds UNKNOWN = new ColumnBounds(NO_TYPE, null, null, true, null, null);
    public static final ColumnBounds ALL_NULL = new ColumnBounds(NO_TYPE, null, null, true, Constant.NULL, null);
    public static final ColumnBounds NO_NULLS = new ColumnBounds(NO_TYPE, null, null, false, null, null);

    private final Primitive type;
    private final ConstantOrder order;
    private final @Nullable Constant min;
    private final @Nullable Constant max;
    private final boolean mayBeNull;
    private final @Nullable Constant constant;
    private final @Nullable MembershipTest members;

    /** Tests whether a value may be present, as a bloom filter or a dictionary can. */
    public interface MembershipTest {
        /** False only if no row has the value. */
        boolean mayContain(Constant value);

        static MembershipTest of(List<Constant> values) {
            List<Constant> sorted =
                    values.stream().sorted(ConstantOrder.NATURAL).toList();
            return value -> Collections.binarySearch(sorted, value, ConstantOrder.NATURAL) >= 0;
        }
    }

    private ColumnBounds(
            Primitive type,
            @Nullable Constant min,
            @Nullable Constant max,
            boolean mayBeNull,
            @Nullable Constant constant,
            @Nullable MembershipTest members) {
        this.type = type;
        this.order = ConstantOrder.of(type);
        // A bound of NaN is unusable, and so is a minimum above the maximum.
        boolean isSound =
                !order.isNaN(min) && !order.isNaN(max) && (min == null || max == null || order.compare(min, max) <= 0);
        this.min = isSound ? min : null;
        this.max = isSound ? max : null;
        this.mayBeNull = mayBeNull;
        this.constant = constant;
        this.members = members;
    }

    /** Every row has this value, which may be NULL. */
    public static ColumnBounds exactly(Primitive type, Constant value) {
        return value instanceof Constant.Null ? ALL_NULL : new ColumnBounds(type, value, value, false, value, null);
    }

    /** The bounds are inclusive, and null where unknown. Float bounds exclude NaN, so any row may still be NaN. */
    public static ColumnBounds between(
            Primitive type, @Nullable Constant min, @Nullable Constant max, boolean mayBeNull) {
        boolean isConstant =
                !mayBeNull && min != null && min.equals(max) && ConstantOrder.of(type) == ConstantOrder.NATURAL;
        return new ColumnBounds(type, min, max, mayBeNull, isConstant ? min : null, null);
    }

    public ColumnBounds withMembership(MembershipTest values) {
        return new ColumnBounds(type, min, max, mayBeNull, constant, values);
    }

    public @Nullable Constant min() {
        return min;
    }

    public @Nullable Constant max() {
        return max;
    }

    public boolean mayBeNull() {
        return mayBeNull;
    }

    public boolean isAllNull() {
        return constant instanceof Constant.Null;
    }

    /** The value of every row, or null if they may differ. */
    public @Nullable Constant constant() {
        return constant;
    }

    Primitive type() {
        return type;
    }

    /** Returns the {@link TruthSet} of IS NULL. */
    int testNull() {
        return TruthSet.of(mayBeNull, !isAllNull(), false);
    }

    /** Returns the {@link TruthSet} of a comparison. */
    int test(ComparisonOperator operator, Constant value) {
        boolean atMin = operator.isSatisfiedBy(min == null ? -1 : order.compare(min, value));
        boolean atMax = operator.isSatisfiedBy(max == null ? 1 : order.compare(max, value));
        return unlessAllNull(atMin || atMax, !atMin || !atMax);
    }

    /** Returns the {@link TruthSet} of IN. The values must be sorted. */
    int testIn(List<Constant> values) {
        int found = min == null ? 0 : Collections.binarySearch(values, min, order);
        boolean mayMatch = false;
        for (int i = found < 0 ? -found - 1 : found; i < values.size() && !mayMatch; i++) {
            Constant value = values.get(i);
            if (max != null && order.compare(value, max) > 0) {
                break;
            }
            mayMatch = members == null || members.mayContain(value);
        }
        return unlessAllNull(mayMatch, !mayMatch || min == null || !min.equals(max));
    }

    private int unlessAllNull(boolean mayBeTrue, boolean mayBeFalse) {
        return isAllNull() ? TruthSet.UNKNOWN : TruthSet.of(mayBeTrue, mayBeFalse, mayBeNull);
    }
}
