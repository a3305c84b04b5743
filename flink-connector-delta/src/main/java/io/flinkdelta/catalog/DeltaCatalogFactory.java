package io.flinkdelta.catalog;

import io.flinkdelta.table.Discretion;
import io.flinkdelta.table.Session;
import io.flinkdelta.table.TableSources;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** Serves {@code CREATE CATALOG ... WITH ('type' = 'delta')}. */
@Internal
public final class DeltaCatalogFactory implements CatalogFactory {
    private static final String TABLE_DEFAULT = "table-default.";
    private static final ConfigOption<String> WAREHOUSE =
            ConfigOptions.key("warehouse").stringType().noDefaultValue();
    private static final ConfigOption<String> DEFAULT_DATABASE =
            ConfigOptions.key("default-database").stringType().defaultValue(Warehouse.TOP_DATABASE);

    @Override
    public String factoryIdentifier() {
        return "delta";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(WAREHOUSE);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of(DEFAULT_DATABASE, Warehouse.ALLOW_OUTSIDE_PATHS);
    }

    @Override
    public Catalog createCatalog(Context context) {
        return Discretion.create(context.getOptions(), () -> create(context), Catalog.class);
    }

    private Catalog create(Context context) {
        FactoryUtil.CatalogFactoryHelper helper = FactoryUtil.createCatalogFactoryHelper(this, context);
        helper.validateExcept(TABLE_DEFAULT);
        Map<String, String> defaults = new HashMap<>();
        context.getOptions().forEach((key, value) -> {
            if (key.startsWith(TABLE_DEFAULT)) {
                defaults.put(key.substring(TABLE_DEFAULT.length()), value);
            }
        });
        return new DeltaCatalog(
                context.getName(),
                helper.getOptions().get(DEFAULT_DATABASE),
                new Warehouse(
                        TableSources.locate(
                                WAREHOUSE.key(),
                                helper.getOptions().get(WAREHOUSE).strip()),
                        helper.getOptions().get(Warehouse.ALLOW_OUTSIDE_PATHS)),
                TableSources.asDefaults(defaults),
                new Session(context.getConfiguration()));
    }
}
