package io.flinkdelta.flink.internals;

import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;

/**
 * Tells a catalog that Flink is loading a compiled plan. Flink then compares each table in the plan with the catalog's,
 * and refuses the plan if their columns differ. If the catalog has no such table, Flink uses the plan's.
 */
@Internal
public final class PlanLoading {
    private PlanLoading() {}

    /** Whether the caller is asked for a table that the plan being loaded can do without. */
    public static boolean hasOwnTables(ReadableConfig session) {
        return session.get(TableConfigOptions.PLAN_COMPILE_CATALOG_OBJECTS)
                        == TableConfigOptions.CatalogPlanCompilation.ALL
                && session.get(TableConfigOptions.PLAN_RESTORE_CATALOG_OBJECTS)
                        != TableConfigOptions.CatalogPlanRestore.IDENTIFIER
                && PlannerStack.methods().contains("loadPlan ");
    }
}
