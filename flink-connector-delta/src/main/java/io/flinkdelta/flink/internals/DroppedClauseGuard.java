package io.flinkdelta.flink.internals;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.factories.DynamicTableFactory;

/**
 * Refuses a table reference if Flink would silently drop its time or its hint, and so read other rows. All copies of a
 * table source share one guard. The planner's thread owns it.
 */
@Internal
public final class DroppedClauseGuard {
    /**
     * The planner's stack when it converts a table directly under FOR SYSTEM_TIME AS OF. If the optional group is
     * absent, the time is a constant.
     */
    private static final Pattern UNDER_CLAUSE =
            Pattern.compile("convertIdentifier (convertFrom )*convertTemporalTable ");

    private final ObjectIdentifier table;
    private final ReadableConfig session;
    private final boolean isTemporary;
    private final boolean hasHint;

    /** Whether the clause is valid only for a lookup join, and Flink has not asked for a lookup yet. */
    private boolean awaitsLookup;

    /** Call it from the factory, while Flink converts the reference. */
    public DroppedClauseGuard(DynamicTableFactory.Context context, boolean isBatch, boolean hasHint) {
        table = context.getObjectIdentifier();
        session = context.getConfiguration();
        isTemporary = context.isTemporary();
        this.hasHint = hasHint;

        // Flink asks a catalog for its table as of a time, but ignores the time for a temporary table.
        String callers = isTemporary ? PlannerStack.methods() : "";
        Matcher clause = UNDER_CLAUSE.matcher(callers.substring(Math.max(0, callers.indexOf("convertIdentifier "))));
        if (clause.lookingAt()) {
            if (clause.group(1) == null) {
                throw droppedTime();
            }
            ResolvedSchema schema = context.getCatalogTable().getResolvedSchema();
            boolean mayBeTemporalJoin = !isBatch
                    && schema.getPrimaryKey().isPresent()
                    && !schema.getWatermarkSpecs().isEmpty()
                    && callers.contains(" convertJoin ");
            awaitsLookup = !mayBeTemporalJoin;
        }
    }

    /** Call it when Flink asks for a lookup. The optimizer does so before it translates any scan. */
    public void onLookup() {
        awaitsLookup = false;
    }

    /** Call it when a scan is translated. */
    public void checkScan() {
        if (awaitsLookup) {
            throw droppedTime();
        }
    }

    /** Call it during optimization. When Flink compiles a plan, it calls a source at no other time. */
    public void checkPlan() {
        boolean storesOptions = !isTemporary
                && session.get(TableConfigOptions.PLAN_COMPILE_CATALOG_OBJECTS)
                        == TableConfigOptions.CatalogPlanCompilation.ALL;
        if (hasHint && !storesOptions && PlannerStack.methods().contains(" compilePlan ")) {
            throw new ValidationException(
                    ("A compiled plan would lose the hint on %s, since Flink stores no options of a temporary table, or of any unless"
                                    + " '%s' is 'ALL'. Put the options into a table's DDL.")
                            .formatted(table, TableConfigOptions.PLAN_COMPILE_CATALOG_OBJECTS.key()));
        }
    }

    private ValidationException droppedTime() {
        return new ValidationException(
                ("Flink ignores the time in FOR SYSTEM_TIME AS OF on the temporary table %s, and would read the newest version."
                                + " Leave the clause out, and give the time in a hint as 'scan.timestamp'.")
                        .formatted(table));
    }
}
