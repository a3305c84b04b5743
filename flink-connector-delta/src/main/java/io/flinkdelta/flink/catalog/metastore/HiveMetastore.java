package io.flinkdelta.flink.catalog.metastore;

import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.flink.filesystem.FlinkFileIO;
import io.flinkdelta.flink.table.options.CatalogOptions;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.PathOption;
import io.flinkdelta.services.hive.HiveClient;
import io.flinkdelta.services.hive.HiveTable;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.function.SupplierWithException;

/**
 * The Delta tables of the Hive Metastore or of Glue. Each is read by its path, so a job never calls the service.
 *
 * @param allowsOutsidePaths whether a hint may replace a table's path
 */
@Internal
public record HiveMetastore(HiveClient client, boolean allowsOutsidePaths) implements Metastore {
    private static String stored(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public void check() throws IOException {
        client.databaseComment("default");
    }

    @Override
    public List<String> databases() throws IOException {
        return client.databases().stream().sorted().toList();
    }

    @Override
    public Optional<String> databaseComment(String database) throws IOException {
        return client.databaseComment(stored(database));
    }

    @Override
    public List<String> tables(String database) throws IOException {
        return client.tables(stored(database)).stream()
                .filter(HiveTable::isDelta)
                .map(HiveTable::name)
                .sorted()
                .toList();
    }

    @Override
    public List<Entry> find(String database, String name) throws IOException {
        HiveTable table = client.findTable(stored(database), stored(name)).orElse(null);
        if (table == null) {
            return List.of();
        } else if (!table.isDelta()) {
            throw refusal(
                    database,
                    name,
                    "that is not a Delta table: its format is %s. Read it with a connector for that format."
                            .formatted(table.format()));
        } else if (table.path().isEmpty()) {
            throw refusal(database, name, "without a location. Set its SerDe parameter 'path' to the table's root.");
        }
        try {
            Location root = FlinkFileIO.locate(table.path());
            // Flink shows and stores a table's options, so a password in the location stays out of them.
            return List.of(new Entry(
                    Map.entry(DeltaOptions.PATH.key(), Secrets.withoutPasswords(root.toPathString())),
                    root,
                    table.comment(),
                    Map.of()));
        } catch (IOException | IllegalArgumentException e) {
            throw refusal(
                    database,
                    name,
                    Secrets.redact("at %s, which Flink cannot open: %s".formatted(table.path(), e.getMessage())));
        }
    }

    private ValidationException refusal(String database, String name, String rest) {
        return new ValidationException("%s has a table %s.%s %s".formatted(client.server(), database, name, rest));
    }

    @Override
    public boolean hasFixedPaths() {
        return false;
    }

    @Override
    public Map<String, String> admit(
            Map<String, String> options, SupplierWithException<Optional<Entry>, IOException> declared)
            throws IOException {
        return PathOption.replace(options, path -> {
            Optional<Entry> registered =
                    declared.get().filter(table -> table.option().getValue().equals(path.toPathString()));
            if (!allowsOutsidePaths && registered.isEmpty()) {
                throw new ValidationException(
                        "%s does not have this table at %s. Remove the 'path' hint, or compile the plan again if the table has moved. To allow other paths, set '%s'."
                                .formatted(client.server(), path, CatalogOptions.ALLOW_OUTSIDE_PATHS.key()));
            }
            return registered.map(Entry::root).orElse(path);
        });
    }

    @Override
    public String toString() {
        return client.server().toString();
    }
}
