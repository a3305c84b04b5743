package io.flinkdelta.flink.table.options;

import static org.apache.flink.configuration.ConfigOptions.key;

import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.delta.scan.ScanOptions;
import io.flinkdelta.services.hive.GlueClient;
import io.flinkdelta.services.hive.HiveClient;
import io.flinkdelta.services.hive.ThriftHiveClient;
import io.flinkdelta.services.storage.AwsKeys;
import io.flinkdelta.services.unity.UnityApi;
import io.flinkdelta.services.unity.UnityTableName;
import java.net.URI;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/** The options of a Delta catalog. docs/catalog.md and the pages that it links explain them. */
@Internal
public final class CatalogOptions {
    private static final String TABLE_DEFAULT = "table-default.";
    public static final ConfigOption<Boolean> ALLOW_OUTSIDE_PATHS =
            key("allow-outside-paths").booleanType().defaultValue(false);

    private static final ConfigOption<MetastoreType> METASTORE =
            key("metastore").enumType(MetastoreType.class).defaultValue(MetastoreType.FILESYSTEM);
    private static final ConfigOption<String> WAREHOUSE = ConnectionOptions.text("warehouse");
    private static final ConfigOption<String> DEFAULT_DATABASE = ConnectionOptions.text("default-database");
    private static final ConfigOption<String> GLUE_REGION = ConnectionOptions.text("glue.region");
    private static final ConfigOption<String> GLUE_CATALOG_ID = ConnectionOptions.text("glue.catalog-id");
    private static final int HIVE_PORT = 9083;

    public static final Set<ConfigOption<?>> ALL = Stream.of(MetastoreType.values())
            .flatMap(CatalogOptions::optionsOf)
            .collect(Collectors.toUnmodifiableSet());

    /** What knows the names of a catalog's tables. */
    public enum MetastoreType {
        FILESYSTEM,
        UNITY,
        HIVE,
        GLUE
    }

    private final MetastoreType type;
    private final Map<String, String> defaults;

    /** The catalog's own options, over its tables' defaults. */
    private final OptionReader options;

    private final StorageOptions storage;

    /** Takes secrets that the options lack from the configuration. */
    public CatalogOptions(Map<String, String> typed, ReadableConfig configuration) {
        OptionReader own = new OptionReader(typed);
        type = own.choice(METASTORE);
        for (ConfigOption<?> option : ALL) {
            if (own.isSet(option) && optionsOf(type).noneMatch(option::equals)) {
                throw new ValidationException(
                        "The option %s has no meaning with %s. Remove it, or set another 'metastore'."
                                .formatted(own.quote(option), own.quote(METASTORE)));
            }
        }
        Map<String, String> merged = declaredDefaults(typed);
        Set<String> defaultKeys = Set.copyOf(merged.keySet());
        typed.forEach((key, value) -> {
            String other = key.startsWith(TABLE_DEFAULT) ? null : merged.put(key, value);
            if (other != null && !other.equals(value)) {
                throw ScanOptions.contradiction(OptionReader.quote(key, value), "'" + TABLE_DEFAULT + key + "'");
            }
        });
        defaults = SecretOptions.withConfigured(merged, configuration);
        options = new OptionReader(Map.copyOf(defaults));
        storage = StorageOptions.parse(options);
        defaults.keySet().removeIf(key -> !defaultKeys.contains(key) && !isForTables(key));
    }

    /** Fails on a key that is not an option of a catalog. */
    public static void checkKeys(String catalog, Map<String, String> typed) {
        new OptionReader(typed)
                .checkKeys(
                        "The Delta catalog '" + catalog + "'",
                        ALL.stream()
                                .sorted(Comparator.comparing(ConfigOption::key))
                                .toList(),
                        key -> key.matches("type|property-version") || key.startsWith(TABLE_DEFAULT));
    }

    private static Stream<ConfigOption<?>> optionsOf(MetastoreType type) {
        ConnectionOptions.KeyOptions glue = ConnectionOptions.GLUE_KEYS;
        List<ConfigOption<?>> own = switch (type) {
            case FILESYSTEM -> List.of(WAREHOUSE);
            case UNITY -> ConnectionOptions.UNITY;
            case HIVE -> List.of(ConnectionOptions.URI);
            case GLUE ->
                List.of(
                        ConnectionOptions.URI,
                        GLUE_REGION,
                        GLUE_CATALOG_ID,
                        glue.accessKey(),
                        glue.secretKey(),
                        glue.sessionToken());
        };
        List<ConfigOption<?>> common =
                List.of(METASTORE, DEFAULT_DATABASE, ALLOW_OUTSIDE_PATHS, DeltaOptions.METASTORE_TIMEOUT);
        return Stream.of(own, common, ConnectionOptions.S3).flatMap(List::stream);
    }

    private boolean isForTables(String key) {
        return type == MetastoreType.UNITY
                ? ConnectionOptions.contains(key) || key.equals(DeltaOptions.METASTORE_TIMEOUT.key())
                : ConnectionOptions.isAmong(ConnectionOptions.S3, key);
    }

    private static Map<String, String> declaredDefaults(Map<String, String> typed) {
        Map<String, String> defaults = new HashMap<>();
        typed.forEach((key, value) -> {
            if (key.startsWith(TABLE_DEFAULT)) {
                defaults.put(key.substring(TABLE_DEFAULT.length()), value);
            }
        });
        for (String key : defaults.keySet()) {
            if (DeltaOptions.spellings(DeltaOptions.PATH).contains(key) || key.equals(DeltaOptions.UNITY_TABLE.key())) {
                throw new ValidationException(
                        "The option '%s' cannot be a default, since a table's name gives its path. Remove it. For a table outside the warehouse, set 'allow-outside-paths'."
                                .formatted(key));
            }
        }
        return defaults;
    }

    public MetastoreType type() {
        return type;
    }

    public Optional<String> defaultDatabase() {
        return options.check(DEFAULT_DATABASE, "a name", name -> !name.isEmpty());
    }

    public boolean allowsOutsidePaths() {
        return options.flag(ALLOW_OUTSIDE_PATHS).orElseThrow();
    }

    /** Returns the options that every table gets, with their secrets. Fails if a table could not take them. */
    public Map<String, String> tableDefaults() {
        Map<String, String> all = new HashMap<>(defaults);
        if (type == MetastoreType.GLUE && !storage.hasOwnS3()) {
            // The identity that reads Glue also reads S3.
            all.put(ConnectionOptions.S3_REGION.key(), glueRegion());
            AwsKeys keys = ConnectionOptions.GLUE_KEYS.parse(options);
            all.putAll(keys == null ? Map.of() : ConnectionOptions.S3_KEYS.toOptions(keys));
        }
        Map<String, String> sample = new HashMap<>(all);
        sample.put(
                type == MetastoreType.UNITY ? DeltaOptions.UNITY_TABLE.key() : DeltaOptions.PATH.key(),
                type == MetastoreType.UNITY ? "a.b.c" : "file:/");
        TableOptions.parse(sample, List.of(), ZoneOffset.UTC);
        return all;
    }

    public Location warehouse() {
        if (!options.isSet(WAREHOUSE)) {
            throw new ValidationException(
                    "The option 'warehouse' is missing. Set it to the folder of your tables, or set 'metastore' to 'unity', 'hive' or 'glue'.");
        }
        return storage.locate(options, WAREHOUSE);
    }

    /** Reads the warehouse with the retries and the credentials of its tables. */
    public FileIO io() {
        return storage.io();
    }

    public UnityApi unityApi() {
        return UnityOptions.api(options, storage, METASTORE);
    }

    public String unityCatalog() {
        return options.check(ConnectionOptions.UNITY_CATALOG, "the name of one catalog", UnityTableName::isValidPart)
                .orElseThrow(() -> options.lacks(METASTORE, ConnectionOptions.UNITY_CATALOG));
    }

    public HiveClient hiveClient() {
        List<URI> uris = options.parse(
                        ConnectionOptions.URI,
                        "thrift://host:port, or several of those with commas",
                        CatalogOptions::thriftUris)
                .orElseThrow(() -> options.lacks(METASTORE, ConnectionOptions.URI));
        return new ThriftHiveClient(uris.stream()
                .map(uri -> storage.catalogServer(options, "The Hive Metastore", uri))
                .toList());
    }

    private static @Nullable List<URI> thriftUris(String text) {
        List<URI> uris = new ArrayList<>();
        for (String typed : text.split("\\s*,\\s*", -1)) {
            URI uri = URI.create(typed.contains("://") ? typed : "thrift://" + typed);
            if (!"thrift".equalsIgnoreCase(uri.getScheme())
                    || uri.getHost() == null
                    || uri.getUserInfo() != null
                    || uri.getPort() > 0xFFFF) {
                return null;
            }
            uris.add(URI.create("thrift://" + uri.getHost() + ":" + (uri.getPort() < 0 ? HIVE_PORT : uri.getPort())));
        }
        return uris;
    }

    public HiveClient glueClient() {
        String region = glueRegion();
        URI uri = options.baseUrl(ConnectionOptions.URI).orElseGet(() -> GlueClient.defaultEndpoint(region));
        return new GlueClient(
                storage.catalogServer(options, "AWS Glue", uri),
                region,
                options.word(GLUE_CATALOG_ID).orElse(null),
                ConnectionOptions.GLUE_KEYS.parse(options));
    }

    private String glueRegion() {
        return StorageOptions.region(options, GLUE_REGION)
                .or(GlueClient::defaultRegion)
                .orElseThrow(() -> options.lacks(METASTORE, GLUE_REGION));
    }
}
