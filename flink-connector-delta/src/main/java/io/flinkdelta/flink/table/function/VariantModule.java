package io.flinkdelta.flink.table.function;

import io.flinkdelta.common.types.VariantRules;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.module.Module;

/**
 * The functions by their SQL names, for {@code LOAD MODULE delta} and for the catalog. Once released, this list only
 * grows.
 */
@Internal
public final class VariantModule implements Module {
    private static final Map<String, Supplier<FunctionDefinition>> FUNCTIONS = Map.of(
            VariantGet.NAME, () -> new VariantGet(VariantRules.Kind.CAST),
            VariantGet.LENIENT_NAME, () -> new VariantGet(VariantRules.Kind.TRY_CAST),
            IsVariantNull.NAME, IsVariantNull::new,
            VariantExplode.NAME, VariantExplode::new,
            VariantToJson.NAME, VariantToJson::new,
            VariantTypeAgg.NAME, VariantTypeAgg::new);

    /**
     * Before Flink offers a filter to a source, it looks each function up again, without the underscores in its name.
     * Such a name is added only when the function itself has been found here. A user's own function of the same name is
     * thus never replaced.
     */
    private final Map<String, Supplier<FunctionDefinition>> known = new ConcurrentHashMap<>(FUNCTIONS);

    @Override
    public Set<String> listFunctions() {
        return FUNCTIONS.keySet();
    }

    @Override
    public Set<String> listFunctions(boolean includeHidden) {
        return includeHidden ? known.keySet() : listFunctions();
    }

    @Override
    public Optional<FunctionDefinition> getFunctionDefinition(String typed) {
        String name = typed.toUpperCase(Locale.ROOT);
        Supplier<FunctionDefinition> function = known.get(name);
        if (function != null && (name.equals(VariantGet.NAME) || name.equals(VariantGet.LENIENT_NAME))) {
            known.put(name.replace("_", ""), function);
        }
        return Optional.ofNullable(function).map(Supplier::get);
    }
}
