package io.flinkdelta.flink.table.function;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.format.variant.infer.ObservedType;
import io.flinkdelta.format.variant.infer.ObservedTypeSerializer;
import io.flinkdelta.format.variant.infer.ViewTypeChooser;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.types.Row;
import org.apache.flink.types.variant.Variant;
import org.jspecify.annotations.Nullable;

/**
 * {@code VARIANT_TYPE_AGG(v)}. It returns a type that all the values fit, as text for a DDL. The accumulator is a
 * serialized {@link ObservedType}, which is parsed only if it differs from the previous one.
 */
@Internal
public final class VariantTypeAgg extends AggregateFunction<String, Row> {
    static final String NAME = "VARIANT_TYPE_AGG";

    private static final long serialVersionUID = 1L;

    private transient @Nullable VariantArgument argument;
    private transient @Nullable ObservedType observed;
    private transient @Nullable String shapeText;

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(VariantArgument.ONE_VARIANT)
                .accumulatorTypeStrategy(
                        TypeStrategies.explicit(DataTypes.ROW(DataTypes.FIELD("shape", DataTypes.STRING()))))
                .outputTypeStrategy(TypeStrategies.explicit(DataTypes.STRING()))
                .build();
    }

    /** The accumulator's field is NULL until the first value arrives. */
    @Override
    public Row createAccumulator() {
        return new Row(1);
    }

    public void resetAccumulator(Row accumulator) {
        accumulator.setField(0, null);
    }

    public void accumulate(Row accumulator, @Nullable Variant value) {
        if (value == null) {
            return;
        }
        if (argument == null) {
            argument = new VariantArgument();
        }
        ObservedType seen = load(accumulator);
        try {
            if (seen.add(argument.open(value))) {
                store(seen, accumulator);
            }
        } catch (FormatException e) {
            throw VariantArgument.unreadable(NAME, e);
        }
    }

    public void merge(Row accumulator, Iterable<Row> others) {
        for (Row other : others) {
            String text = other.getFieldAs(0);
            if (text != null) {
                ObservedType seen = load(accumulator);
                seen.add(ObservedTypeSerializer.read(text));
                store(seen, accumulator);
            }
        }
    }

    @Override
    public @Nullable String getValue(Row accumulator) {
        return accumulator.getField(0) == null
                ? null
                : ViewTypeChooser.CONVERTING
                        .choose(load(accumulator))
                        .toFlink()
                        .getLogicalType()
                        .asSummaryString();
    }

    private ObservedType load(Row accumulator) {
        String text = accumulator.getFieldAs(0);
        if (observed == null || text == null || !text.equals(shapeText)) {
            observed = text == null ? new ObservedType() : ObservedTypeSerializer.read(text);
            shapeText = text;
        }
        return observed;
    }

    private void store(ObservedType changed, Row accumulator) {
        shapeText = ObservedTypeSerializer.write(changed);
        accumulator.setField(0, shapeText);
    }
}
