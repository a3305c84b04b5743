package io.flinkdelta.flink.table.function;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.format.variant.binary.VariantJsonWriter;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.types.variant.Variant;
import org.jspecify.annotations.Nullable;

/** {@code VARIANT_TO_JSON(v)}. It returns the same text as a Variant column that is declared STRING. */
@Internal
public final class VariantToJson extends ScalarFunction {
    static final String NAME = "VARIANT_TO_JSON";

    private static final long serialVersionUID = 1L;

    private transient @Nullable VariantArgument argument;
    private transient @Nullable VariantJsonWriter json;

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(VariantArgument.ONE_VARIANT)
                .outputTypeStrategy(TypeStrategies.explicit(DataTypes.STRING().bridgedTo(StringData.class)))
                .build();
    }

    public @Nullable StringData eval(@Nullable Variant value) {
        if (value == null) {
            return null;
        }
        if (argument == null || json == null) {
            argument = new VariantArgument();
            json = new VariantJsonWriter();
        }
        try {
            json.write(argument.open(value));
        } catch (FormatException | LimitException e) {
            throw VariantArgument.unreadable(NAME, e);
        }
        return StringData.fromBytes(Arrays.copyOf(json.data(), json.length()));
    }
}
