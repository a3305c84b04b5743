package io.flinkdelta.flink.internals;

import java.lang.reflect.Field;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.DefaultCatalogTable;

/**
 * Sets the options that a compiled plan stores for a hinted table. Flink stores the DDL's and the hint's options
 * merged, so two spellings of one option would be a contradiction when the plan is loaded. Flink has no method to
 * change them, so this class sets the field.
 */
@Internal
public final class CompiledPlanOptions {
    private CompiledPlanOptions() {}

    /**
     * Takes Flink's copy of the table for one hinted reference. A catalog's own table class is left alone, and its plan
     * then fails to load.
     */
    public static void replace(CatalogTable hintedCopy, Map<String, String> options) {
        if (hintedCopy instanceof DefaultCatalogTable) {
            try {
                Field field = DefaultCatalogTable.class.getDeclaredField("options");
                field.setAccessible(true);
                field.set(hintedCopy, Map.copyOf(options));
            } catch (ReflectiveOperationException e) {
                throw new TableException(
                        "This version of Flink does not let a hint override another spelling of an option. Spell it as the DDL does.",
                        e);
            }
        }
    }
}
