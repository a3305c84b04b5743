package io.flinkdelta.flink.table.function;

import static org.apache.flink.table.types.inference.InputTypeStrategies.LITERAL;
import static org.apache.flink.table.types.inference.InputTypeStrategies.and;
import static org.apache.flink.table.types.inference.InputTypeStrategies.logical;
import static org.apache.flink.table.types.inference.InputTypeStrategies.or;
import static org.apache.flink.table.types.inference.InputTypeStrategies.sequence;

import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.flink.table.options.SessionSettings;
import java.time.ZoneId;
import java.time.ZoneOffset;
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
 * {@code VARIANT_GET(v, path[, type])} and {@code TRY_VARIANT_GET}. They return the value at a path, cast as Spark
 * casts it.
 */
@Internal
public final class VariantGet extends ScalarFunction implements SpecializedFunction {
    static final String NAME = "VARIANT_GET";
    static final String LENIENT_NAME = "TRY_VARIANT_GET";

    private static final long serialVersionUID = 1L;

    private final VariantRules rules;

    /** The result type of one call, once Flink has specialized the function for that call. */
    private final LogicalType resultType;

    /**
     * Flink gives calls with equal functions one instance. This keeps calls with different paths apart, so that each
     * keeps its look-ups.
     */
    private final @Nullable String literalPath;

    private transient @Nullable PathExtractor extractor;

    VariantGet(VariantRules.Kind kind) {
        this(new VariantRules(kind, ZoneOffset.UTC), DataTypes.VARIANT().getLogicalType(), null);
    }

    private VariantGet(VariantRules rules, LogicalType resultType, @Nullable String literalPath) {
        this.rules = rules;
        this.resultType = resultType;
        this.literalPath = literalPath;
    }

    public boolean failsOnMismatch() {
        return rules.kind() == VariantRules.Kind.CAST;
    }

    /**
     * Returns the rules of a call. They have the session's zone only if it can matter, so that a restore may change the
     * zone otherwise.
     */
    public VariantRules rules(LogicalType type, ZoneId sessionZone) {
        boolean needsZone = !type.isAnyOf(LogicalTypeFamily.NUMERIC)
                && !type.isAnyOf(LogicalTypeRoot.BOOLEAN, LogicalTypeRoot.VARBINARY, LogicalTypeRoot.VARIANT);
        return new VariantRules(rules.kind(), needsZone ? sessionZone : ZoneOffset.UTC);
    }

    public VariantPath parsePath(String path) {
        return SparkPath.parse(name(), path);
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        ArgumentTypeStrategy variant = logical(LogicalTypeRoot.VARIANT);
        ArgumentTypeStrategy text = logical(LogicalTypeFamily.CHARACTER_STRING);
        return TypeInference.newBuilder()
                .inputTypeStrategy(or(
                        sequence(List.of("value", "path"), List.of(variant, text)),
                        sequence(List.of("value", "path", "type"), List.of(variant, text, and(text, LITERAL)))))
                .outputTypeStrategy(call -> {
                    // A mistyped path fails at planning.
                    literalPath(call).ifPresent(this::parsePath);
                    return Optional.of(DataTypeUtils.toInternalDataType(resultType(call)));
                })
                .build();
    }

    @Override
    public UserDefinedFunction specialize(SpecializedContext context) {
        CallContext call = context.getCallContext();
        LogicalType type = resultType(call);
        return new VariantGet(
                rules(type, new SessionSettings(context.getConfiguration()).zone()),
                type,
                literalPath(call).orElse(null));
    }

    private static Optional<String> literalPath(CallContext call) {
        return call.isArgumentLiteral(1) ? call.getArgumentValue(1, String.class) : Optional.empty();
    }

    private LogicalType resultType(CallContext call) {
        String text = call.getArgumentDataTypes().size() < 3
                ? "VARIANT"
                : call.getArgumentValue(2, String.class).orElse("NULL");
        try {
            LogicalType type = SparkTypeNames.parse(text, VariantGet.class.getClassLoader());
            FlinkTypes.ofVariantProjection(type);
            return type;
        } catch (IllegalArgumentException | ValidationException e) {
            throw new ValidationException(
                    "%s cannot give the type '%s'. %s It takes types such as 'long', 'decimal(10,2)', 'timestamp' and 'array<struct<id: int>>'."
                            .formatted(name(), text, e.getMessage()));
        }
    }

    public @Nullable Object eval(@Nullable Variant value, @Nullable String path, String unusedType) {
        return eval(value, path);
    }

    public @Nullable Object eval(@Nullable Variant value, @Nullable String path) {
        if (value == null || path == null) {
            return null;
        }
        if (extractor == null) {
            extractor = new PathExtractor(name(), resultType, rules);
        }
        return extractor.apply(value, literalPath != null ? literalPath : path);
    }

    private String name() {
        return failsOnMismatch() ? NAME : LENIENT_NAME;
    }
}
