package io.flinkdelta.flink.table.function;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.format.variant.binary.EntryCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import io.flinkdelta.format.variant.binary.VariantCanonicalizer;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.apache.flink.types.variant.Variant;
import org.jspecify.annotations.Nullable;

/**
 * {@code VARIANT_EXPLODE(v)}. It returns a row for each field of an object or element of an array, and none for any
 * other value.
 */
@Internal
public final class VariantExplode extends TableFunction<RowData> {
    static final String NAME = "VARIANT_EXPLODE";

    private static final long serialVersionUID = 1L;

    private transient @Nullable VariantArgument argument;
    private transient @Nullable VariantCanonicalizer values;

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        DataType entry = DataTypes.ROW(
                DataTypes.FIELD("pos", DataTypes.INT()),
                DataTypes.FIELD("key", DataTypes.STRING()),
                DataTypes.FIELD("value", DataTypes.VARIANT()));
        return TypeInference.newBuilder()
                .inputTypeStrategy(VariantArgument.ONE_VARIANT)
                .outputTypeStrategy(TypeStrategies.explicit(DataTypeUtils.toInternalDataType(entry)))
                .build();
    }

    public void eval(@Nullable Variant variant) {
        if (variant == null) {
            return;
        }
        if (argument == null || values == null) {
            argument = new VariantArgument();
            values = new VariantCanonicalizer();
        }
        try {
            explode(argument.open(variant), values);
        } catch (FormatException | LimitException e) {
            throw VariantArgument.unreadable(NAME, e);
        }
    }

    private void explode(ValueCursor value, VariantCanonicalizer canonicalizer) {
        if (!value.type().isContainer()) {
            return;
        }
        // The rows are collected afterwards, because a later call in the query may use this instance and its cursor.
        List<RowData> rows = new ArrayList<>(value.size());
        for (EntryCursor entries = value.entries(); entries.next(); ) {
            StringData key = value.type() == ValueType.OBJECT
                    ? StringData.fromString(value.keys().name(entries.keyId()))
                    : null;
            rows.add(GenericRowData.of(rows.size(), key, canonicalizer.canonicalize(entries.value())));
        }
        rows.forEach(this::collect);
    }
}
