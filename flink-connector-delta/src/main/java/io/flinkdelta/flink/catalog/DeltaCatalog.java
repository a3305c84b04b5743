package io.flinkdelta.flink.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.delta.scan.plan.PartitionLister;
import io.flinkdelta.delta.scan.plan.RowCountEstimator;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.FileTotals;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.flink.catalog.TableFinder.Found;
import io.flinkdelta.flink.catalog.TableFinder.Opened;
import io.flinkdelta.flink.catalog.filesystem.Warehouse;
import io.flinkdelta.flink.catalog.system.SystemTable;
import io.flinkdelta.flink.internals.TimeTravelGuard;
import io.flinkdelta.flink.internals.TimeTravelView;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.SessionSettings;
import io.flinkdelta.flink.table.options.TableOptions;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.CatalogPartition;
import org.apache.flink.table.catalog.CatalogPartitionImpl;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.PartitionNotExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.catalog.stats.CatalogColumnStatistics;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.util.function.SupplierWithException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Declares the tables of a warehouse from their logs. Each query sees the newest schema. */
final class DeltaCatalog extends ReadOnlyCatalog {
    private static final Logger LOG = LoggerFactory.getLogger(DeltaCatalog.class);

    /**
     * Flink's own default. If the count were reported as unknown, Flink would list every partition to ask for its
     * count.
     */
    private static final long UNKNOWN_ROWS = 100_000_000;

    private final Warehouse warehouse;
    private final TableFinder tables;
    private final SessionSettings session;

    /**
     * Flink asks for statistics several times for each query. The key is compared by identity, since a cached snapshot
     * stays the same object.
     */
    private final Cache<Snapshot, CatalogTableStatistics> statistics =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    /** {@code defaults} has the options that every table gets. */
    DeltaCatalog(
            String name,
            String defaultDatabase,
            Warehouse warehouse,
            Map<String, String> defaults,
            SessionSettings session) {
        super(name, defaultDatabase);
        this.session = session;
        this.warehouse = warehouse;
        tables = new TableFinder(warehouse, defaults);
    }

    @Override
    public void open() {
        boolean hasDefault = readStorage(() -> {
            warehouse.check();
            return warehouse.hasDatabase(getDefaultDatabase());
        });
        if (!hasDefault) {
            throw new ValidationException("The warehouse %s has no database '%s'. Set 'default-database' to one of %s."
                    .formatted(warehouse.root(), getDefaultDatabase(), listDatabases()));
        }
    }

    @Override
    public void close() {}

    @Override
    public Optional<Factory> getFactory() {
        return Optional.of(new CatalogTableFactory(warehouse));
    }

    @Override
    public List<String> listDatabases() {
        return readStorage(warehouse::databases);
    }

    @Override
    public boolean databaseExists(String name) {
        return readStorage(() -> warehouse.hasDatabase(name));
    }

    @Override
    public CatalogDatabase getDatabase(String name) throws DatabaseNotExistException {
        if (!databaseExists(name)) {
            throw new DatabaseNotExistException(getName(), name);
        }
        return new CatalogDatabaseImpl(Map.of(), null);
    }

    @Override
    public List<String> listTables(String database) throws DatabaseNotExistException {
        if (!databaseExists(database)) {
            throw new DatabaseNotExistException(getName(), database);
        }
        return readStorage(() -> warehouse.tables(database));
    }

    @Override
    public boolean tableExists(ObjectPath path) {
        return readStorage(() -> tables.find(path)).isPresent();
    }

    @Override
    public CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {

        Opened table = open(path);
        return declare(table.found(), table.snapshot());
    }

    @Override
    public CatalogBaseTable getTable(ObjectPath path, long timestamp) throws TableNotExistException {
        Found found =
                readStorage(() -> tables.find(path)).orElseThrow(() -> new TableNotExistException(getName(), path));
        Map<String, String> options = new HashMap<>(found.options());
        options.put(
                DeltaOptions.TIMESTAMP.key(), Instant.ofEpochMilli(timestamp).toString());
        Snapshot snapshot = TableOptions.parse(options, List.of(), session.zone())
                .newScan()
                .buildSnapshot()
                .snapshot();
        String versioned = found.name().at(snapshot.version());
        TimeTravelGuard.check(path, versioned);
        return new TimeTravelView(
                declare(found, snapshot).getUnresolvedSchema(),
                ObjectIdentifier.of(getName(), path.getDatabaseName(), versioned));
    }

    private CatalogTable declare(Found found, Snapshot snapshot) {
        Map<String, String> options = new TreeMap<>(found.options());
        options.put(DeltaOptions.PATH.key(), warehouse.declaredPath(found.root()));
        SystemTable system = found.name().system();
        if (system != null) {
            options.put(SystemTable.OPTION, system.key());
            Schema schema = Schema.newBuilder().fromRowDataType(system.type()).build();
            return CatalogTable.newBuilder().schema(schema).options(options).build();
        }
        CatalogSchema columns = new CatalogSchema(snapshot);
        return CatalogTable.newBuilder()
                .schema(columns.schema())
                .partitionKeys(columns.partitionKeys())
                .comment(columns.comment())
                .options(options)
                .build();
    }

    private Opened open(ObjectPath path) throws TableNotExistException {
        return readStorage(() -> tables.open(path, session.zone()))
                .orElseThrow(() -> new TableNotExistException(getName(), path));
    }

    @Override
    public List<CatalogPartitionSpec> listPartitions(ObjectPath path) throws TableNotExistException {
        return listPartitions(path, new CatalogPartitionSpec(Map.of()));
    }

    @Override
    public List<CatalogPartitionSpec> listPartitions(ObjectPath path, CatalogPartitionSpec wanted)
            throws TableNotExistException {
        Opened table = open(path);
        if (table.found().name().system() != null
                || table.snapshot().partitionColumns().isEmpty()) {
            throw new ValidationException("The table %s has no partition columns.".formatted(path));
        }
        // The values are shown as the log spells them, so any zone serves.
        PartitionLister partitions = new PartitionLister(table.table(), table.snapshot(), ZoneOffset.UTC);
        try {
            return readStorage(() -> partitions.list(wanted.getPartitionSpec())).stream()
                    .map(CatalogPartitionSpec::new)
                    .toList();
        } catch (FormatException e) {
            throw new ValidationException("The table %s has no such partition: %s.".formatted(path, e.getMessage()));
        }
    }

    @Override
    public List<CatalogPartitionSpec> listPartitionsByFilter(ObjectPath path, List<Expression> filters) {
        // This exception tells Flink to filter the partitions itself.
        throw new UnsupportedOperationException("The source applies filters to partitions");
    }

    @Override
    public boolean partitionExists(ObjectPath path, CatalogPartitionSpec spec) {
        try {
            return listPartitions(path, spec).stream()
                    .anyMatch(found -> found.getPartitionSpec().size()
                            == spec.getPartitionSpec().size());
        } catch (TableNotExistException | ValidationException noSuchPartition) {
            return false;
        }
    }

    @Override
    public CatalogPartition getPartition(ObjectPath path, CatalogPartitionSpec spec) throws PartitionNotExistException {
        if (!partitionExists(path, spec)) {
            throw new PartitionNotExistException(getName(), path, spec);
        }
        return new CatalogPartitionImpl(Map.of(), null);
    }

    @Override
    public CatalogTableStatistics getTableStatistics(ObjectPath path) throws TableNotExistException {
        try {
            Opened table = open(path);
            return table.found().name().system() != null
                    ? CatalogTableStatistics.UNKNOWN
                    : statistics.get(
                            table.snapshot(), snapshot -> readStorage(() -> estimate(table.table(), snapshot)));
        } catch (DeltaReadException e) {
            // The query may read an earlier version. If it does not, its scan reports this failure.
            LOG.warn("Cannot estimate the rows of {}", path, e);
            return new CatalogTableStatistics(UNKNOWN_ROWS, -1, -1, -1);
        }
    }

    private static CatalogTableStatistics estimate(DeltaTable table, Snapshot snapshot) throws IOException {
        long rows = Objects.requireNonNullElse(RowCountEstimator.ofTable(table, snapshot), UNKNOWN_ROWS);
        FileTotals totals = snapshot.totals();
        return totals == null
                ? new CatalogTableStatistics(rows, -1, -1, -1)
                : new CatalogTableStatistics(
                        rows, (int) Math.min(totals.files(), Integer.MAX_VALUE), totals.bytes(), -1);
    }

    @Override
    public CatalogColumnStatistics getTableColumnStatistics(ObjectPath path) {
        return CatalogColumnStatistics.UNKNOWN;
    }

    @Override
    public CatalogTableStatistics getPartitionStatistics(ObjectPath path, CatalogPartitionSpec spec) {
        return CatalogTableStatistics.UNKNOWN;
    }

    @Override
    public CatalogColumnStatistics getPartitionColumnStatistics(ObjectPath path, CatalogPartitionSpec spec) {
        return CatalogColumnStatistics.UNKNOWN;
    }

    private <T> T readStorage(SupplierWithException<T, IOException> request) {
        try {
            return request.get();
        } catch (IOException e) {
            throw new CatalogException(
                    "The Delta catalog '%s' at %s cannot read its storage. Check that it is reachable and readable."
                            .formatted(getName(), warehouse.root()),
                    e);
        }
    }
}
