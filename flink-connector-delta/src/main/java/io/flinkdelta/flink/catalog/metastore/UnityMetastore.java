package io.flinkdelta.flink.catalog.metastore;

import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.UnityOptions;
import io.flinkdelta.services.unity.UnityClient;
import io.flinkdelta.services.unity.UnityTableInfo;
import io.flinkdelta.services.unity.UnityTableName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.function.SupplierWithException;

/** One catalog of a Unity Catalog server. Its schemas are the databases. */
@Internal
public record UnityMetastore(UnityClient client, String catalog) implements Metastore {
    @Override
    public void check() throws IOException {
        if (!client.hasCatalog(catalog)) {
            throw new ValidationException("%s has no catalog '%s'. Check 'unity.catalog'."
                    .formatted(client.api().server(), catalog));
        }
    }

    @Override
    public List<String> databases() throws IOException {
        return client.schemas(catalog);
    }

    @Override
    public Optional<String> databaseComment(String database) throws IOException {
        return UnityTableName.isValidPart(database) ? client.schemaComment(catalog, database) : Optional.empty();
    }

    @Override
    public List<String> tables(String database) throws IOException {
        return client.tables(catalog, database);
    }

    @Override
    public List<Entry> find(String database, String name) throws IOException {
        UnityTableName fullName = new UnityTableName(catalog, database, name);
        Optional<UnityTableInfo> found = fullName.isValid() ? client.findTable(fullName) : Optional.empty();
        return found.stream()
                .map(table -> new Entry(
                        Map.entry(DeltaOptions.UNITY_TABLE.key(), fullName.toString()),
                        table.root(),
                        table.comment(),
                        table.columnComments()))
                .toList();
    }

    @Override
    public boolean hasFixedPaths() {
        return false;
    }

    /** A {@code path} hint needs no check, because it contradicts the table's name. */
    @Override
    public Map<String, String> admit(
            Map<String, String> options, SupplierWithException<Optional<Entry>, IOException> declared) {
        UnityTableName name = UnityOptions.tableName(options);
        if (!name.catalog().equals(catalog)) {
            throw new ValidationException(
                    "The table %s is not in %s. Read it through a catalog of its own.".formatted(name, this));
        }
        return options;
    }

    @Override
    public String toString() {
        return "the catalog %s of %s".formatted(catalog, client.api().server());
    }
}
