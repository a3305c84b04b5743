package io.flinkdelta.flink.internals;

import java.lang.reflect.Field;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.DefaultCatalogTable;

/**
 * Sets the options that a compiled plan stores for one reference to a table. Flink would store the table's secrets. It also stores
 * the DDL's and a hint's options merged, so two spellings of one option would be a contradiction when the plan is loaded. Flink has
 * no method to change them, so this class sets the field.
 */
@Internal
public final class CompiledPlanOptions {
    private CompiledPlanOptions() {}

    /**
     * Takes Flink's copy of the table for one reference. A catalog's own table class is left alone.
     */
    public static void replace(CatalogTable copy, Map<String, String> options) {
        if (copy instanceof DefaultCatalogTable) {
            try {
                Field field = DefaultCatalogTable.class.getDeclaredField("options");
                field.setAccessible(true);
                field.set(copy, Map.copyOf(options));
            } catch (ReflectiveOperationException e) {
                throw new TableException(
                        "This version of Flink does not let the connector change a table's options. Spell a hint as the DDL does, and put secrets into the configuration.",
                        e);
            }
        }
    }
}
