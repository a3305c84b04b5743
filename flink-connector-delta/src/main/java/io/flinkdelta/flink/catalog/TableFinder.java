package io.flinkdelta.flink.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.delta.scan.TableSnapshot;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.flink.catalog.filesystem.Warehouse;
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
import org.jspecify.annotations.Nullable;

/** Finds the table that a name stands for, and its snapshot. */
final class TableFinder {
    private final Warehouse warehouse;
    private final Map<String, String> defaults;

    /**
     * Flink asks for a table several times for each query. While the log has no new commit, a cached answer takes two
     * requests to confirm.
     */
    private final Cache<ObjectPath, CachedTable> recent = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(30))
            .executor(Runnable::run)
            .build();

    /** A table that exists, and the options with which it is read. */
    record Found(TableName name, Location root, Map<String, String> options) {}

    /** A table with the version that its name stands for. */
    record Opened(Found found, DeltaTable table, Snapshot snapshot) {}

    private record CachedTable(
            Opened table, ZoneId sessionZone, SupplierWithException<Boolean, IOException> isCurrent) {}

    /** {@code defaults} has the options that every table gets. */
    TableFinder(Warehouse warehouse, Map<String, String> defaults) {
        this.warehouse = warehouse;
        this.defaults = Map.copyOf(defaults);
    }

    Optional<Found> find(ObjectPath path) throws IOException {
        List<Found> found = new ArrayList<>();
        for (TableName name : TableName.interpretations(path.getObjectName())) {
            for (Location root : warehouse.find(path.getDatabaseName(), name.table())) {
                found.add(new Found(name, root, optionsOf(root, name.version())));
            }
        }
        if (found.size() > 1) {
            throw new ValidationException(
                    "%s may be any of the Delta tables at %s. Name one by its path, with a slash at the end."
                            .formatted(path, found.stream().map(Found::root).toList()));
        }
        return found.stream().findAny();
    }

    /** Fails if the table exists but cannot be read. */
    Optional<Opened> open(ObjectPath path, ZoneId sessionZone) throws IOException {
        CachedTable last = recent.getIfPresent(path);
        if (last != null
                && last.sessionZone().equals(sessionZone)
                && last.isCurrent().get()) {
            return Optional.of(last.table());
        }
        Found found = find(path).orElse(null);
        if (found == null) {
            return Optional.empty();
        }
        TableSnapshot named = TableOptions.parse(found.options(), List.of(), sessionZone)
                .newScan()
                .buildSnapshot();
        Opened table = new Opened(found, named.table(), named.snapshot());
        recent.put(
                path,
                new CachedTable(
                        table,
                        sessionZone,
                        named.log().isStillNewestCheck(named.snapshot().version())));
        return Optional.of(table);
    }

    private Map<String, String> optionsOf(Location root, @Nullable Long version) {
        Map<String, String> options = new HashMap<>(defaults);
        options.put(FactoryUtil.CONNECTOR.key(), DeltaOptions.CONNECTOR);
        options.put(DeltaOptions.PATH.key(), root.toPathString());
        if (version != null) {
            options.put(DeltaOptions.VERSION.key(), version.toString());
        }
        return options;
    }
}
