package io.flinkdelta.flink.catalog;

import io.flinkdelta.flink.catalog.metastore.HiveMetastore;
import io.flinkdelta.flink.catalog.metastore.Metastore;
import io.flinkdelta.flink.catalog.metastore.UnityMetastore;
import io.flinkdelta.flink.catalog.metastore.Warehouse;
import io.flinkdelta.flink.internals.FlinkVersionCheck;
import io.flinkdelta.flink.table.CredentialGuard;
import io.flinkdelta.flink.table.options.CatalogOptions;
import io.flinkdelta.flink.table.options.ConnectionOptions;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.SessionSettings;
import io.flinkdelta.services.unity.UnityClient;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.factories.CatalogFactory;

/** The factory for {@code CREATE CATALOG ... WITH ('type' = 'delta')}. */
@Internal
public final class DeltaCatalogFactory implements CatalogFactory {
    @Override
    public String factoryIdentifier() {
        return DeltaOptions.CONNECTOR;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        // What is required depends on the metastore.
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return CatalogOptions.ALL;
    }

    @Override
    public Catalog createCatalog(Context context) {
        return CredentialGuard.create(
                context.getOptions(),
                () -> create(context.getName(), context.getOptions(), context.getConfiguration()),
                failure -> new GenericInMemoryCatalog(context.getName()) {
                    @Override
                    public void open() {
                        throw failure;
                    }
                });
    }

    static DeltaCatalog create(String name, Map<String, String> typed, ReadableConfig session) {
        FlinkVersionCheck.check(session);
        CatalogOptions.checkKeys(name, typed);
        CatalogOptions options = new CatalogOptions(typed, session);
        Metastore metastore = metastore(options);
        Map<String, String> defaults = options.tableDefaults();
        // Flink shows a table's options, so credentials that only a sink would use are left out.
        defaults.entrySet()
                .removeIf(option -> DeltaOptions.isIgnored(option.getKey())
                        && !ConnectionOptions.contains(option.getKey())
                        && CredentialGuard.mayBeSecret(option));
        return new DeltaCatalog(
                name,
                options.defaultDatabase().orElse(null),
                new TableFinder(metastore, defaults),
                new SessionSettings(session));
    }

    private static Metastore metastore(CatalogOptions options) {
        return switch (options.type()) {
            case FILESYSTEM -> new Warehouse(options.warehouse(), options.io(), options.allowsOutsidePaths());
            case UNITY -> new UnityMetastore(new UnityClient(options.unityApi()), options.unityCatalog());
            case HIVE -> new HiveMetastore(options.hiveClient(), options.allowsOutsidePaths());
            case GLUE -> new HiveMetastore(options.glueClient(), options.allowsOutsidePaths());
        };
    }
}
