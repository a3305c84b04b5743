package io.flinkdelta.delta.log.stats;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.actions.Z85;
import io.flinkdelta.format.variant.binary.FieldFinder;
import io.flinkdelta.format.variant.binary.MetadataCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import io.flinkdelta.format.variant.convert.BoundsConverter;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.variant.BinaryVariant;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bound of a projected path in a Variant column's statistics ("Statistics for Variant Columns" in the
 * protocol).
 */
@Internal
public final class VariantStatistics {
    /** Any other key would need escaping, on which writers may differ. */
    private static final Pattern PLAIN_KEY = Pattern.compile("[^'\\\\\\p{Cntrl}]*");

    private final Primitive declared;
    private final VariantRules rules;
    private final String path;

    private VariantStatistics(Primitive declared, VariantRules rules, String path) {
        this.rules = rules;
        this.declared = declared;
        this.path = path;
    }

    /**
     * Returns an entry for each column. It is null if the column is not a Variant projection, or the log cannot have
     * bounds for its path.
     */
    public static @Nullable VariantStatistics[] of(List<StatisticsColumn> columns) {
        @Nullable VariantStatistics[] all = new VariantStatistics[columns.size()];
        for (int i = 0; i < all.length; i++) {
            all[i] = of(columns.get(i).type());
        }
        return all;
    }

    private static @Nullable VariantStatistics of(ColumnType type) {
        if (!(type instanceof VariantProjection projection) || projection.scalarType() == null) {
            return null;
        }
        StringBuilder normalized = new StringBuilder("$");
        for (VariantPath.Step step : projection.path().steps()) {
            if (!(step instanceof VariantPath.Key key)
                    || !PLAIN_KEY.matcher(key.name()).matches()) {
                return null;
            }
            normalized.append("['").append(key.name()).append("']");
        }
        return new VariantStatistics(projection.scalarType(), projection.rules(), normalized.toString());
    }

    /** Reads the form that JSON statistics use: the metadata followed by the value, encoded in Z85. */
    @Nullable Constant find(String text) {
        try {
            byte[] bytes = Z85.decode(text).array();
            MetadataCursor keys = new MetadataCursor();
            return find(keys, bytes, keys.moveToFront(bytes));
        } catch (FormatException damaged) {
            return null;
        }
    }

    public @Nullable Constant find(BinaryVariant bounds) {
        byte[] metadata = bounds.getMetadata();
        MetadataCursor keys = new MetadataCursor();
        keys.moveTo(metadata, 0, metadata.length);
        return find(keys, bounds.getValue(), 0);
    }

    /**
     * Returns null if the path has no usable bound, and {@link Constant#NULL} if the bound does not fit the declared
     * type.
     */
    private @Nullable Constant find(MetadataCursor keys, byte[] object, int start) {
        ValueCursor value = new ValueCursor(keys);
        value.decode(object, start, object.length);
        boolean isFound = value.type() == ValueType.OBJECT && new FieldFinder(path).find(value, value);
        return isFound && BoundsConverter.preservesOrder(value.type(), declared, rules)
                ? Objects.requireNonNullElse(BoundsConverter.convert(value, declared, rules), Constant.NULL)
                : null;
    }
}
