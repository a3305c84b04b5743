package io.flinkdelta.flink.table.function;

import static org.apache.flink.table.types.inference.InputTypeStrategies.LITERAL;
import static org.apache.flink.table.types.inference.InputTypeStrategies.and;
import static org.apache.flink.table.types.inference.InputTypeStrategies.logical;
import static org.apache.flink.table.types.inference.InputTypeStrategies.or;
import static org.apache.flink.table.types.inference.InputTypeStrategies.sequence;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.FlinkTypes;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.inference.ArgumentTypeStrategy;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.apache.flink.types.variant.Variant;
import org.jspecify.annotations.Nullable;

/**
 * {@code VARIANT_GET(v, path[, type])} and {@code TRY_VARIANT_GET}. They return the value at a path, converted as a
 * typed view converts it.
 */
@Internal
public final class VariantGet extends ScalarFunction implements SpecializedFunction {
    static final String NAME = "VARIANT_GET";
    static final String LENIENT_NAME = "TRY_VARIANT_GET";

    private static final long serialVersionUID = 1L;

    private final boolean failsOnMismatch;

    /** The result type of one call, once Flink has specialized the function for that call. */
    private final LogicalType resultType;

    private transient @Nullable PathExtractor extraction;

    VariantGet(boolean failsOnMismatch) {
        this(failsOnMismatch, DataTypes.VARIANT().getLogicalType());
    }

    private VariantGet(boolean failsOnMismatch, LogicalType resultType) {
        this.failsOnMismatch = failsOnMismatch;
        this.resultType = resultType;
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        ArgumentTypeStrategy variant = logical(LogicalTypeRoot.VARIANT);
        ArgumentTypeStrategy text = logical(LogicalTypeFamily.CHARACTER_STRING);
        return TypeInference.newBuilder()
                .inputTypeStrategy(or(
                        sequence(List.of("value", "path"), List.of(variant, text)),
                        sequence(List.of("value", "path", "type"), List.of(variant, text, and(text, LITERAL)))))
                .outputTypeStrategy(call -> Optional.of(DataTypeUtils.toInternalDataType(resultType(call))))
                .build();
    }

    @Override
    public UserDefinedFunction specialize(SpecializedContext context) {
        return new VariantGet(failsOnMismatch, resultType(context.getCallContext()));
    }

    /** Parses the type argument. It also checks a literal path, so that a typo fails at planning. */
    private LogicalType resultType(CallContext call) {
        if (call.isArgumentLiteral(1)) {
            call.getArgumentValue(1, String.class).ifPresent(path -> PathExtractor.parsePath(name(), path));
        }
        String text = call.getArgumentDataTypes().size() < 3
                ? "VARIANT"
                : call.getArgumentValue(2, String.class).orElse("NULL");
        try {
            LogicalType type = call.getDataTypeFactory().createLogicalType(text);
            if (!isNullable(FlinkTypes.ofVariantProjection(type)) || !type.isNullable()) {
                throw new IllegalArgumentException("Any part of a Variant may be missing, so none can be NOT NULL.");
            }
            return type;
        } catch (IllegalArgumentException | ValidationException e) {
            throw new ValidationException("%s cannot give the type '%s'. %s".formatted(name(), text, e.getMessage()));
        }
    }

    private static boolean isNullable(ColumnType type) {
        return type instanceof MapOf map
                ? map.valueContainsNull() && isNullable(map.value())
                : type.children().stream().allMatch(child -> child.nullable() && isNullable(child.type()));
    }

    public @Nullable Object eval(@Nullable Variant value, @Nullable String path, String unusedType) {
        return eval(value, path);
    }

    public @Nullable Object eval(@Nullable Variant value, @Nullable String path) {
        if (value == null || path == null) {
            return null;
        }
        if (extraction == null || !extraction.isOf(path)) {
            extraction = new PathExtractor(name(), path, resultType, failsOnMismatch);
        }
        return extraction.apply(value);
    }

    private String name() {
        return failsOnMismatch ? NAME : LENIENT_NAME;
    }
}
