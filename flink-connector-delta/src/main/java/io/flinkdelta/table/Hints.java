package io.flinkdelta.table;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.DefaultCatalogTable;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a query hint override the DDL when the two spell an option differently.
 *
 * @param options those of a reference to a table, less the DDL's spellings of each option that a hint sets
 * @param arePresent whether a hint is known to have changed any
 */
@Internal
public record Hints(Map<String, String> options, boolean arePresent) {
    private static final Logger LOG = LoggerFactory.getLogger(Hints.class);

    public static Hints resolve(DynamicTableFactory.Context context) {
        Map<String, String> merged = context.getCatalogTable().getOptions();
        Map<String, String> ddl = DdlWitness.take(context.getObjectIdentifier());
        if (ddl == null || !merged.keySet().containsAll(ddl.keySet())) {
            return new Hints(merged, false);
        }
        Map<String, String> hinted = new HashMap<>(merged);
        hinted.entrySet().removeAll(ddl.entrySet());
        Map<String, String> resolved = new HashMap<>(merged);
        hinted.forEach((key, value) -> overriddenBy(key, value, ddl)
                .filter(other -> !hinted.containsKey(other))
                .forEach(resolved::remove));
        if (!resolved.equals(merged)) {
            storeForPlan(context.getCatalogTable().getOrigin(), resolved);
        }
        return new Hints(resolved, !hinted.isEmpty());
    }

    private static Stream<String> overriddenBy(String key, String value, Map<String, String> ddl) {
        return Stream.concat(
                Stream.of(Option.values())
                        .map(Option::spellings)
                        .filter(spellings -> spellings.contains(key))
                        .flatMap(List::stream),
                OnChangeOption.overriddenBy(key, value, ddl));
    }

    /**
     * A compiled plan stores the options of Flink's copy of the table, and nothing in it tells the hint from the DDL. Flink
     * offers no way to change them, so this sets the field. Should that fail, the plan has both spellings, and loading it
     * reports a contradiction.
     */
    private static void storeForPlan(CatalogTable copy, Map<String, String> resolved) {
        try {
            Field options = DefaultCatalogTable.class.getDeclaredField("options");
            options.setAccessible(true);
            options.set(copy, Map.copyOf(resolved));
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.debug("A compiled plan of this query would keep the options that its hint overrides", e);
        }
    }
}
