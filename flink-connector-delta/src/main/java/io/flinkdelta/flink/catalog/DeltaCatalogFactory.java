package io.flinkdelta.flink.catalog;

import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.flink.catalog.filesystem.Warehouse;
import io.flinkdelta.flink.internals.FlinkVersionCheck;
import io.flinkdelta.flink.table.CredentialGuard;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.PathOption;
import io.flinkdelta.flink.table.options.SessionSettings;
import io.flinkdelta.flink.table.options.TableOptions;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** The factory for {@code CREATE CATALOG ... WITH ('type' = 'delta')}. */
@Internal
public final class DeltaCatalogFactory implements CatalogFactory {
    private static final String TABLE_DEFAULT = "table-default.";
    private static final ConfigOption<String> WAREHOUSE =
            ConfigOptions.key("warehouse").stringType().noDefaultValue();
    private static final ConfigOption<String> DEFAULT_DATABASE =
            ConfigOptions.key("default-database").stringType().defaultValue(Warehouse.TOP_DATABASE);

    @Override
    public String factoryIdentifier() {
        return DeltaOptions.CONNECTOR;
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
        return CredentialGuard.create(
                context.getOptions(), () -> create(context), failure -> new GenericInMemoryCatalog(context.getName()) {
                    @Override
                    public void open() {
                        throw failure;
                    }
                });
    }

    private Catalog create(Context context) {
        FlinkVersionCheck.check(context.getConfiguration());
        FactoryUtil.CatalogFactoryHelper helper = FactoryUtil.createCatalogFactoryHelper(this, context);
        helper.validateExcept(TABLE_DEFAULT);
        Location root = PathOption.locate(WAREHOUSE, helper.getOptions().get(WAREHOUSE));
        Map<String, String> defaults = tableDefaults(context.getOptions());

        // Parsing the defaults checks them, and gives the catalog's own requests the retries and timeouts of its
        // tables.
        Map<String, String> rootOptions = new HashMap<>(defaults);
        rootOptions.put(DeltaOptions.PATH.key(), root.toPathString());
        FileIO io = TableOptions.parse(rootOptions, List.of(), ZoneOffset.UTC)
                .table()
                .io();

        return new DeltaCatalog(
                context.getName(),
                helper.getOptions().get(DEFAULT_DATABASE),
                new Warehouse(root, io, helper.getOptions().get(Warehouse.ALLOW_OUTSIDE_PATHS)),
                defaults,
                new SessionSettings(context.getConfiguration()));
    }

    /**
     * Returns the options that every table gets. Flink shows them to users, so credentials that only a sink would use
     * are left out.
     */
    private static Map<String, String> tableDefaults(Map<String, String> catalogOptions) {
        Map<String, String> defaults = new HashMap<>();
        catalogOptions.forEach((key, value) -> {
            if (key.startsWith(TABLE_DEFAULT)) {
                defaults.put(key.substring(TABLE_DEFAULT.length()), value);
            }
        });
        for (String key : DeltaOptions.spellings(DeltaOptions.PATH)) {
            if (defaults.containsKey(key)) {
                throw new ValidationException(
                        ("The option '%s' cannot be a default, since a table's name gives its path. Remove it. "
                                        + "For a table outside the warehouse, set 'allow-outside-paths'.")
                                .formatted(key));
            }
        }
        defaults.entrySet()
                .removeIf(option -> DeltaOptions.isIgnored(option.getKey()) && CredentialGuard.mayBeSecret(option));
        return defaults;
    }
}
