package io.flinkdelta.flink.table.function;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.types.variant.Variant;
import org.jspecify.annotations.Nullable;

/** {@code IS_VARIANT_NULL(v)}. It is true for a Variant null, and false for any other value and for SQL's NULL. */
@Internal
public final class IsVariantNull extends ScalarFunction {
    static final String NAME = "IS_VARIANT_NULL";

    private static final long serialVersionUID = 1L;

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(VariantArgument.ONE_VARIANT)
                .outputTypeStrategy(TypeStrategies.explicit(DataTypes.BOOLEAN().notNull()))
                .build();
    }

    public Boolean eval(@Nullable Variant value) {
        return value != null && value.isNull();
    }
}
