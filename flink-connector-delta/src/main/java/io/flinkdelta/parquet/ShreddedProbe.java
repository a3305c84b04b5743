package io.flinkdelta.parquet;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.Constant;
import io.flinkdelta.shredding.ViewReader;
import io.flinkdelta.variant.Entries;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Tells of a view by its shredded column, in the row groups where that column has all its values. Where a bound or a
 * dictionary shows a value that does not fit the view, it tells nothing, so that the value is read and reported.
 */
final class ShreddedProbe implements Probe {
    private static final Constant VARIANT_NULL = new Constant.OfBytes(new byte[] {0});

    private final ViewReader.Scalar scalar;
    private final LeafProbe typed;
    private final @Nullable LeafProbe others;

    ShreddedProbe(ViewReader.Scalar scalar, LeafProbe typed, @Nullable LeafProbe others) {
        this.scalar = scalar;
        this.typed = typed;
        this.others = others;
    }

    @Override
    public Bounds statistics(RowGroup group) {
        return isComplete(group) ? convert(typed.statistics(group)) : Bounds.UNKNOWN;
    }

    @Override
    public @Nullable Entries dictionary(RowGroup group) {
        Entries entries = isComplete(group) ? typed.dictionary(group) : null;
        if (entries == null) {
            return null;
        }
        List<Constant> fitting = entries.values().stream()
                .flatMap(value -> Stream.ofNullable(convert(value)))
                .toList();
        return fitting.size() == entries.values().size() ? new Entries(scalar.declared(), fitting) : null;
    }

    @Override
    public Bounds.@Nullable Members bloomFilter(RowGroup group) {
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

    /** A Variant null is NULL in the view, so it may lie beside the column. */
    private boolean isComplete(RowGroup group) {
        Bounds encoded = others == null ? Bounds.ALL_NULL : others.statistics(group);
        return encoded.isAllNull() || (VARIANT_NULL.equals(encoded.min()) && VARIANT_NULL.equals(encoded.max()));
    }

    /** Any row may be NULL, as a value that does not fit becomes one. */
    private Bounds convert(Bounds stored) {
        if (stored.isAllNull()) {
            return stored;
        }
        return fits(stored)
                ? Bounds.between(scalar.declared(), convert(stored.min()), convert(stored.max()), true)
                : Bounds.UNKNOWN;
    }

    private boolean fits(Bounds stored) {
        return (stored.min() == null || convert(stored.min()) != null)
                && (stored.max() == null || convert(stored.max()) != null);
    }

    private @Nullable Constant convert(@Nullable Constant stored) {
        return stored == null ? null : scalar.convert(stored, typed.type());
    }
}
