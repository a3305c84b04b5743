package io.flinkdelta.flink.catalog;

import io.flinkdelta.flink.catalog.system.SystemTable;
import io.flinkdelta.flink.catalog.system.SystemTableSource;
import io.flinkdelta.flink.table.CredentialGuard;
import io.flinkdelta.flink.table.DeltaTableSource;
import io.flinkdelta.flink.table.FailedTable;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.HintedOptions;
import io.flinkdelta.flink.table.options.SessionSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/** The factory for a catalog's tables. It refuses writes, which Flink would otherwise offer to Delta's own sink. */
final class CatalogTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    private final TableFinder tables;

    CatalogTableFactory(TableFinder tables) {
        this.tables = tables;
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        return CredentialGuard.create(context.getCatalogTable().getOptions(), () -> source(context), FailedTable::new);
    }

    private DynamicTableSource source(Context context) {
        // When Flink loads a compiled plan, it also calls this factory for a user's temporary tables that are named in
        // this catalog.
        // A typed table of a loaded plan is temporary too, because the catalog has left it to the plan.
        boolean isLeftToPlan = context.isTemporary()
                && TableName.mayBeTyped(context.getObjectIdentifier().getObjectName());
        boolean isOwn = !context.isTemporary() || isLeftToPlan;
        HintedOptions hints = isOwn ? HintedOptions.resolve(context) : HintedOptions.ofDeclaredTable(context);
        Map<String, String> options =
                new HashMap<>(isOwn ? admit(context, hints.options(), isLeftToPlan) : hints.options());
        String system = options.remove(SystemTable.OPTION);
        return system == null
                ? DeltaTableSource.create(context, new HintedOptions(options, hints.hasHints()), isOwn)
                : new SystemTableSource(
                        SystemTable.withKey(system), options, new SessionSettings(context.getConfiguration()));
    }

    private Map<String, String> admit(Context context, Map<String, String> options, boolean isLeftToPlan) {
        try {
            // Flink gives enrichment options only when it loads a plan.
            return tables.admit(
                    context.getObjectIdentifier().toObjectPath(),
                    options,
                    isLeftToPlan || !context.getEnrichmentOptions().isEmpty());
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot check the path of %s against %s. Check that it is readable."
                            .formatted(context.getObjectIdentifier(), tables.metastore()),
                    e);
        }
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return CredentialGuard.create(context.getCatalogTable().getOptions(), () -> refuse(context), FailedTable::new);
    }

    private static DynamicTableSink refuse(Context context) {
        throw new ValidationException(
                "The Delta catalog '%s' is read-only, so %s cannot be written. Declare a table for Delta's own sink in another catalog."
                        .formatted(context.getObjectIdentifier().getCatalogName(), context.getObjectIdentifier()));
    }

    @Override
    public String factoryIdentifier() {
        return DeltaOptions.CONNECTOR;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }
}
