package io.flinkdelta.log;

import io.flinkdelta.convert.Monotone;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.View;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.VariantPath;
import io.flinkdelta.model.Z85;
import io.flinkdelta.variant.FieldFinder;
import io.flinkdelta.variant.Keys;
import io.flinkdelta.variant.Value;
import io.flinkdelta.variant.ValueType;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.flink.types.variant.BinaryVariant;
import org.jspecify.annotations.Nullable;

/** Finds a view's bound in the object that the log has for a Variant column ("Statistics for Variant Columns"). */
final class VariantBounds {
    /** Any other key would need escaping, on which writers may differ. */
    private static final Pattern PLAIN_KEY = Pattern.compile("[^'\\\\\\p{Cntrl}]*");

    private final Primitive declared;
    private final String path;

    private VariantBounds(Primitive declared, String path) {
        this.declared = declared;
        this.path = path;
    }

    /** One for each column: null if it is no view, or the log can have no bounds for it. */
    static @Nullable VariantBounds[] of(List<StatisticsColumn> columns) {
        @Nullable VariantBounds[] all = new VariantBounds[columns.size()];
        for (int i = 0; i < all.length; i++) {
            all[i] = of(columns.get(i).type());
        }
        return all;
    }

    private static @Nullable VariantBounds of(ColumnType type) {
        if (!(type instanceof View view) || view.scalarType() == null) {
            return null;
        }
        StringBuilder normalized = new StringBuilder("$");
        for (VariantPath.Step step : view.path().steps()) {
            if (!(step instanceof VariantPath.Key key)
                    || !PLAIN_KEY.matcher(key.name()).matches()) {
                return null;
            }
            normalized.append("['").append(key.name()).append("']");
        }
        return new VariantBounds(view.scalarType(), normalized.toString());
    }

    /** Takes the form that JSON has: the metadata and then the value, in Z85. */
    @Nullable Constant find(String text) {
        try {
            byte[] bytes = Z85.decode(text).array();
            Keys keys = new Keys();
            return find(keys, bytes, keys.moveToFront(bytes));
        } catch (FormatException damaged) {
            return null;
        }
    }

    @Nullable Constant find(BinaryVariant bounds) {
        byte[] metadata = bounds.getMetadata();
        Keys keys = new Keys();
        keys.moveTo(metadata, 0, metadata.length);
        return find(keys, bounds.getValue(), 0);
    }

    /** Returns null if the path has no bound that holds in the declared type, and NULL for one that does not fit it. */
    private @Nullable Constant find(Keys keys, byte[] object, int start) {
        Value value = new Value(keys);
        value.decode(object, start, object.length);
        boolean isFound = value.type() == ValueType.OBJECT && new FieldFinder(path).find(value, value);
        return isFound && Monotone.keepsOrder(value.type(), declared)
                ? Objects.requireNonNullElse(Monotone.convert(value, declared), Constant.NULL)
                : null;
    }
}
