package io.flinkdelta.table;

import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/**
 * Serves {@code 'connector' = 'delta'}. It is a source only, so Flink keeps it apart from Delta's
 * own sink, which has the same name.
 */
@PublicEvolving
public final class DeltaTableSourceFactory implements DynamicTableSourceFactory {
    static final String IDENTIFIER = "delta";

    @Override
    public String factoryIdentifier() {
        return IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        // The path has several spellings, so none of them is required.
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return TableSources.spellings()
                .map(key -> ConfigOptions.key(key).stringType().noDefaultValue())
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        Hints hints = Hints.resolve(context);
        return Discretion.createSource(
                context, () -> TableSources.create(context, hints.options(), hints.arePresent(), false));
    }
}
