package io.flinkdelta.delta.log.stats;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.VariantPath;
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

/** Finds a view's bound in the object that the log has for a Variant column ("Statistics for Variant Columns"). */
@Internal
public final class VariantStatistics {
    /** Any other key would need escaping, on which writers may differ. */
    private static final Pattern PLAIN_KEY = Pattern.compile("[^'\\\\\\p{Cntrl}]*");

    private final Primitive declared;
    private final String path;

    private VariantStatistics(Primitive declared, String path) {
        this.declared = declared;
        this.path = path;
    }

    /** One for each column: null if it is no view, or the log can have no bounds for it. */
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
        return new VariantStatistics(projection.scalarType(), normalized.toString());
    }

    /** Takes the form that JSON has: the metadata and then the value, in Z85. */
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

    /** Returns null if the path has no bound that holds in the declared type, and NULL for one that does not fit it. */
    private @Nullable Constant find(MetadataCursor keys, byte[] object, int start) {
        ValueCursor value = new ValueCursor(keys);
        value.decode(object, start, object.length);
        boolean isFound = value.type() == ValueType.OBJECT && new FieldFinder(path).find(value, value);
        return isFound && BoundsConverter.preservesOrder(value.type(), declared)
                ? Objects.requireNonNullElse(BoundsConverter.convert(value, declared), Constant.NULL)
                : null;
    }
}
