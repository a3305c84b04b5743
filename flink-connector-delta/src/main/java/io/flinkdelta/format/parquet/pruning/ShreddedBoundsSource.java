package io.flinkdelta.format.parquet.pruning;

import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.format.variant.shredding.ProjectionReader;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Gives the bounds of a Variant projection from its shredded column, in the row groups where that column holds all of
 * the path's values. If a bound or a dictionary entry does not fit the declared type, the bounds are unknown, so that
 * the value is read and reported.
 */
@Internal
public final class ShreddedBoundsSource implements BoundsSource {
    private static final Constant VARIANT_NULL = new Constant.OfBytes(new byte[] {0});

    private final ProjectionReader.Scalar scalar;
    private final LeafBoundsSource typed;
    private final @Nullable LeafBoundsSource value;

    public ShreddedBoundsSource(
            ProjectionReader.Scalar scalar, LeafBoundsSource typed, @Nullable LeafBoundsSource value) {
        this.scalar = scalar;
        this.typed = typed;
        this.value = value;
    }

    @Override
    public ColumnBounds statistics(RowGroup group) {
        return isComplete(group) ? convert(typed.statistics(group)) : ColumnBounds.UNKNOWN;
    }

    @Override
    public @Nullable DictionaryValues dictionary(RowGroup group) {
        DictionaryValues entries = isComplete(group) ? typed.dictionary(group) : null;
        if (entries == null) {
            return null;
        }
        List<Constant> fitting = entries.values().stream()
                .flatMap(value -> Stream.ofNullable(convert(value)))
                .toList();
        return fitting.size() == entries.values().size() ? new DictionaryValues(scalar.declared(), fitting) : null;
    }

    @Override
    public ColumnBounds.@Nullable MembershipTest bloomFilter(RowGroup group) {
        Primitive declared = scalar.declared();
        boolean isSame = declared.equals(typed.type())
                || (declared.kind().isInteger() && typed.type().kind().isInteger());
        return isSame && isComplete(group) && fits(typed.statistics(group)) ? typed.bloomFilter(group) : null;
    }

    @Override
    public @Nullable Pages pages(RowGroup group) {
        Pages pages = isComplete(group) ? typed.pages(group) : null;
        return pages == null
                ? null
                : new Pages(
                        pages.offsets(),
                        pages.bounds().stream().map(this::convert).toList());
    }

    /**
     * Whether the shredded column holds every value. Variant nulls in {@code value} are allowed, because they become
     * NULL.
     */
    private boolean isComplete(RowGroup group) {
        ColumnBounds encoded = value == null ? ColumnBounds.ALL_NULL : value.statistics(group);
        return encoded.isAllNull() || (VARIANT_NULL.equals(encoded.min()) && VARIANT_NULL.equals(encoded.max()));
    }

    /** The result always allows NULL, because a value that does not fit becomes NULL. */
    private ColumnBounds convert(ColumnBounds stored) {
        if (stored.isAllNull()) {
            return stored;
        }
        return fits(stored)
                ? ColumnBounds.between(scalar.declared(), convert(stored.min()), convert(stored.max()), true)
                : ColumnBounds.UNKNOWN;
    }

    private boolean fits(ColumnBounds stored) {
        return (stored.min() == null || convert(stored.min()) != null)
                && (stored.max() == null || convert(stored.max()) != null);
    }

    private @Nullable Constant convert(@Nullable Constant stored) {
        return stored == null ? null : scalar.convert(stored, typed.type());
    }
}
