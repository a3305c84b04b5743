package io.flinkdelta.flink.table.function;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.module.Module;

/** The functions by their SQL names. Once released, this list only grows. */
@Internal
public final class VariantModule implements Module {
    private static final Map<String, Supplier<FunctionDefinition>> FUNCTIONS = Map.of(
            VariantGet.NAME,
            () -> new VariantGet(true),
            VariantGet.LENIENT_NAME,
            () -> new VariantGet(false),
            VariantToJson.NAME,
            VariantToJson::new,
            VariantTypeAgg.NAME,
            VariantTypeAgg::new);

    @Override
    public Set<String> listFunctions() {
        return FUNCTIONS.keySet();
    }

    @Override
    public Optional<FunctionDefinition> getFunctionDefinition(String name) {
        return Optional.ofNullable(FUNCTIONS.get(name.toUpperCase(Locale.ROOT))).map(Supplier::get);
    }
}
