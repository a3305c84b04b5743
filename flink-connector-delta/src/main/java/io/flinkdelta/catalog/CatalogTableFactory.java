package io.flinkdelta.catalog;

import io.flinkdelta.table.CredentialGuard;
import io.flinkdelta.table.DeltaOptions;
import io.flinkdelta.table.DeltaTableSource;
import io.flinkdelta.table.FailedTable;
import io.flinkdelta.table.Hints;
import io.flinkdelta.table.PathOption;
import io.flinkdelta.table.Session;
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

/** Reads a catalog's tables. It refuses writes, which Flink would otherwise offer to Delta's own sink. */
final class CatalogTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    private final Warehouse warehouse;

    CatalogTableFactory(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        return CredentialGuard.create(context.getCatalogTable().getOptions(), () -> source(context), FailedTable::new);
    }

    private DynamicTableSource source(Context context) {
        Hints hints = Hints.resolve(context);
        // When Flink loads a plan, it also brings a user's temporary tables here if they are named in this catalog.
        boolean isOwn = !context.isTemporary();
        Map<String, String> options = new HashMap<>(isOwn ? admit(hints.options()) : hints.options());
        String system = options.remove(SystemTable.OPTION);
        return system == null
                ? DeltaTableSource.create(context, new Hints(options, hints.arePresent()), isOwn)
                : new SystemTableSource(SystemTable.named(system), options, new Session(context.getConfiguration()));
    }

    private Map<String, String> admit(Map<String, String> options) {
        try {
            return PathOption.replace(options, warehouse::admit);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot check a path against the warehouse %s. Check that it is readable."
                            .formatted(warehouse.root()),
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
