package io.flinkdelta.table;

import io.flinkdelta.flink.table.CredentialGuard;
import io.flinkdelta.flink.table.DeltaTableSource;
import io.flinkdelta.flink.table.FailedTable;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.HintedOptions;
import java.util.Set;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/**
 * The factory for {@code 'connector' = 'delta'}. It creates only sources, so Flink can tell it apart from Delta's own
 * sink, which has the same identifier.
 */
@PublicEvolving
public final class DeltaTableSourceFactory implements DynamicTableSourceFactory {

    @Override
    public String factoryIdentifier() {
        return DeltaOptions.CONNECTOR;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        // The path has several spellings, so none of them is required.
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.copyOf(DeltaOptions.ALL);
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {

        return CredentialGuard.create(
                context.getCatalogTable().getOptions(),
                () -> DeltaTableSource.create(context, HintedOptions.ofDeclaredTable(context), false),
                FailedTable::new);
    }
}
