package io.flinkdelta.flink.table.options;

import io.flinkdelta.flink.internals.CompiledPlanOptions;
import io.flinkdelta.flink.internals.DdlOptionsCapture;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.factories.DynamicTableFactory;

/**
 * The options of one reference to a table. A query hint overrides the DDL, also where the two spell an option
 * differently.
 *
 * @param options the merged options, without the DDL's spellings of each option that a hint sets
 * @param hasHints whether a hint is known to have changed an option
 */
@Internal
public record HintedOptions(Map<String, String> options, boolean hasHints) {
    public static HintedOptions resolve(DynamicTableFactory.Context context) {
        Map<String, String> merged = context.getCatalogTable().getOptions();
        Map<String, String> ddl = DdlOptionsCapture.take(context.getObjectIdentifier());
        if (ddl == null || !merged.keySet().containsAll(ddl.keySet())) {
            return new HintedOptions(merged, false);
        }
        Map<String, String> hinted = new HashMap<>(merged);
        hinted.entrySet().removeAll(ddl.entrySet());
        for (String key : hinted.keySet()) {
            if (ConnectionOptions.isSecret(key)) {
                throw new ValidationException(
                        "The option '%s' is in a hint on %s, and Flink shows hints in EXPLAIN and in its logs. Put it into the table, the catalog or the configuration."
                                .formatted(key, context.getObjectIdentifier()));
            }
        }
        Map<String, String> resolved = new HashMap<>(merged);
        hinted.forEach((key, value) -> overriddenBy(key, value, ddl)
                .filter(other -> !hinted.containsKey(other))
                .forEach(resolved::remove));
        if (!resolved.equals(merged)) {
            CompiledPlanOptions.replace(context.getCatalogTable().getOrigin(), resolved);
        }
        return new HintedOptions(resolved, !hinted.isEmpty());
    }

    /** Returns the options of a table that a DDL has declared, with its secrets and its full name. */
    public static HintedOptions ofDeclaredTable(DynamicTableFactory.Context context) {
        HintedOptions hints = resolve(context);
        return new HintedOptions(
                UnityOptions.withFullName(SecretOptions.resolve(context, hints.options), context.getObjectIdentifier()),
                hints.hasHints);
    }

    private static Stream<String> overriddenBy(String key, String value, Map<String, String> ddl) {
        return Stream.concat(
                DeltaOptions.ALL.stream()
                        .map(DeltaOptions::spellings)
                        .filter(spellings -> spellings.contains(key))
                        .flatMap(List::stream),
                OnChangeOption.overriddenBy(key, value, ddl));
    }
}
