package io.flinkdelta.flink.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.flinkdelta.delta.scan.TableSnapshot;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.flink.catalog.metastore.Metastore;
import io.flinkdelta.flink.table.options.ConnectionOptions;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.TableOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.util.function.SupplierWithException;

/** Finds the table that a name stands for, and its snapshot. */
final class TableFinder {
    private final Metastore metastore;
    private final Map<String, String> defaults;

    /**
     * Flink asks for a table several times for each query. While the log has no new commit, a cached answer takes two
     * requests to confirm.
     */
    private final Cache<ObjectPath, CachedTable> recent = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(30))
            .executor(Runnable::run)
            .build();

    /** A table that exists, and the options that declare it. Those have its secrets. */
    record Found(TableName name, Metastore.Entry entry, Map<String, String> options) {}

    /** A table with the version that its name stands for. */
    record Opened(Found found, DeltaTable table, Snapshot snapshot) {}

    private record CachedTable(
            Opened table, ZoneId sessionZone, SupplierWithException<Boolean, IOException> isCurrent) {}

    /** {@code defaults} has the options that every table gets. */
    TableFinder(Metastore metastore, Map<String, String> defaults) {
        this.metastore = metastore;
        this.defaults = Map.copyOf(defaults);
    }

    Metastore metastore() {
        return metastore;
    }

    Optional<Found> find(ObjectPath path) throws IOException {
        List<Found> found = new ArrayList<>();
        for (TableName name : TableName.interpretations(path.getObjectName())) {
            for (Metastore.Entry entry : metastore.find(path.getDatabaseName(), name.table())) {
                found.add(new Found(name, entry, optionsOf(entry, name)));
            }
        }
        if (found.size() > 1) {
            throw new ValidationException(
                    "%s may be any of the Delta tables at %s. Name one by its path, with a slash at the end."
                            .formatted(
                                    path,
                                    found.stream()
                                            .map(table -> table.entry().root())
                                            .toList()));
        }
        return found.stream().findAny();
    }

    /** Fails if the table exists but cannot be read. */
    Optional<Opened> open(ObjectPath path, ZoneId sessionZone) throws IOException {
        CachedTable last = recent.getIfPresent(path);
        if (last != null
                && last.sessionZone().equals(sessionZone)
                && (metastore.hasFixedPaths()
                        || find(path).equals(Optional.of(last.table().found())))
                && last.isCurrent().get()) {
            return Optional.of(last.table());
        }
        Found found = find(path).orElse(null);
        if (found == null) {
            return Optional.empty();
        }
        TableSnapshot named = parse(found, Map.of(), sessionZone).newScan().buildSnapshot();
        Opened table = new Opened(found, named.table(), named.snapshot());
        recent.put(
                path,
                new CachedTable(
                        table,
                        sessionZone,
                        named.log().isStillNewestCheck(named.snapshot().version())));
        return Optional.of(table);
    }

    /**
     * Returns the table as it was last opened, without a request. It may be half a minute old, so it serves only for
     * estimates.
     */
    Optional<Opened> lastOpened(ObjectPath path) {
        return Optional.ofNullable(recent.getIfPresent(path)).map(CachedTable::table);
    }

    /** Parses a table's options with some more. */
    TableOptions parse(Found found, Map<String, String> more, ZoneId sessionZone) throws IOException {
        Map<String, String> options = new HashMap<>(metastore.admit(found.options(), () -> Optional.of(found.entry())));
        options.putAll(more);
        return TableOptions.parse(options, List.of(), sessionZone);
    }

    /**
     * Returns the options with which one of this catalog's tables is read. How it is reached is always as the catalog
     * says now.
     *
     * @param declared the options as Flink has them, which is without secrets and with any hints
     * @param isFromPlan whether they were stored, so that they may name an earlier address of the catalog's servers
     */
    Map<String, String> admit(ObjectPath path, Map<String, String> declared, boolean isFromPlan) throws IOException {
        Map<String, String> addresses = ConnectionOptions.addresses(declared);
        addresses.entrySet().removeAll(ConnectionOptions.addresses(defaults).entrySet());
        if (!isFromPlan && !addresses.isEmpty()) {
            throw new ValidationException(
                    "The options %s of %s differ from its catalog's, which alone says how its tables are reached. Remove the hint, or compile the plan again."
                            .formatted(addresses.keySet(), path));
        }
        Map<String, String> options = new HashMap<>(declared);
        options.keySet().removeIf(ConnectionOptions::contains);
        defaults.forEach((key, value) -> {
            if (ConnectionOptions.contains(key)) {
                options.put(key, value);
            }
        });
        return metastore.admit(options, () -> find(path).map(Found::entry));
    }

    private Map<String, String> optionsOf(Metastore.Entry entry, TableName name) {
        Long version = name.version();
        Map<String, String> options = new HashMap<>(defaults);
        options.put(FactoryUtil.CONNECTOR.key(), DeltaOptions.CONNECTOR);
        options.put(entry.option().getKey(), entry.option().getValue());
        if (version != null) {
            options.put(DeltaOptions.VERSION.key(), version.toString());
        }
        if (name.isTyped()) {
            options.put(DeltaOptions.LOSSLESS.key(), "true");
        }
        return options;
    }
}
