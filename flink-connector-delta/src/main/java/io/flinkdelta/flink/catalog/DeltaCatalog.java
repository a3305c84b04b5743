package io.flinkdelta.flink.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.delta.scan.TableSnapshot;
import io.flinkdelta.delta.scan.infer.VariantViews;
import io.flinkdelta.delta.scan.plan.PartitionLister;
import io.flinkdelta.delta.scan.plan.RowCountEstimator;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.FileTotals;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.flink.catalog.TableFinder.Found;
import io.flinkdelta.flink.catalog.TableFinder.Opened;
import io.flinkdelta.flink.catalog.metastore.Metastore;
import io.flinkdelta.flink.catalog.system.SystemTable;
import io.flinkdelta.flink.internals.PlanLoading;
import io.flinkdelta.flink.internals.TimeTravelGuard;
import io.flinkdelta.flink.internals.TimeTravelView;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.SecretOptions;
import io.flinkdelta.flink.table.options.SessionSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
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
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Declares the tables of a metastore from their logs. Each query sees the newest schema. */
final class DeltaCatalog extends ReadOnlyCatalog {
    private static final Logger LOG = LoggerFactory.getLogger(DeltaCatalog.class);

    /**
     * Flink's own default. If the count were reported as unknown, Flink would list every partition to ask for its
     * count.
     */
    private static final long UNKNOWN_ROWS = 100_000_000;

    private static final String DEFAULT_DATABASE = "default";

    private final Metastore metastore;
    private final TableFinder tables;
    private final SessionSettings session;

    /**
     * Flink asks for statistics several times for each query. The key is compared by identity, since a cached snapshot
     * stays the same object.
     */
    private final Cache<Snapshot, CatalogTableStatistics> statistics =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    /** The schemas with inferred views, by a table's root, id and version. */
    private final Cache<List<Object>, Struct> views =
            Caffeine.newBuilder().maximumSize(100).executor(Runnable::run).build();

    /** {@code defaultDatabase} is null if the user has named none. */
    DeltaCatalog(String name, @Nullable String defaultDatabase, TableFinder tables, SessionSettings session) {
        super(name, defaultDatabase != null ? defaultDatabase : DEFAULT_DATABASE);
        this.session = session;
        this.tables = tables;
        metastore = tables.metastore();
    }

    @Override
    public void open() {
        try {
            checkMetastore();
        } catch (CatalogException e) {
            // Flink would wrap this type in an error that quotes all of the catalog's options, secrets included.
            ValidationException failure = new ValidationException(e.getMessage(), e.getCause());
            Stream.of(e.getSuppressed()).forEach(failure::addSuppressed);
            throw failure;
        }
    }

    /** A service need not have a database named "default", so only another default database must exist. */
    private void checkMetastore() {
        boolean hasDefault = request(() -> {
            metastore.check();
            return getDefaultDatabase().equals(DEFAULT_DATABASE)
                    || metastore.databaseComment(getDefaultDatabase()).isPresent();
        });
        if (!hasDefault) {
            throw new ValidationException(
                    "The Delta catalog '%s' has no database '%s' in %s. Set 'default-database' to one of %s."
                            .formatted(getName(), getDefaultDatabase(), metastore, listDatabases()));
        }
    }

    @Override
    public void close() {}

    @Override
    public Optional<Factory> getFactory() {
        return Optional.of(new CatalogTableFactory(tables));
    }

    @Override
    public List<String> listDatabases() {
        return request(metastore::databases);
    }

    @Override
    public boolean databaseExists(String name) {
        return request(() -> metastore.databaseComment(name)).isPresent();
    }

    @Override
    public CatalogDatabase getDatabase(String name) throws DatabaseNotExistException {
        String comment = request(() -> metastore.databaseComment(name))
                .orElseThrow(() -> new DatabaseNotExistException(getName(), name));
        return new CatalogDatabaseImpl(Map.of(), comment.isEmpty() ? null : comment);
    }

    @Override
    public List<String> listTables(String database) throws DatabaseNotExistException {
        if (!databaseExists(database)) {
            throw new DatabaseNotExistException(getName(), database);
        }
        return request(() -> metastore.tables(database));
    }

    @Override
    public boolean tableExists(ObjectPath path) {
        return request(() -> tables.find(path)).isPresent();
    }

    @Override
    public CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {
        if (TableName.mayBeTyped(path.getObjectName()) && PlanLoading.hasOwnTables(session.config())) {
            // The plan keeps the view that it was compiled with, whatever would be inferred now.
            throw new TableNotExistException(getName(), path);
        }
        Opened table = open(path);
        return declare(table.found(), table.table(), table.snapshot());
    }

    @Override
    public CatalogBaseTable getTable(ObjectPath path, long timestamp) throws TableNotExistException {
        Found found = request(() -> tables.find(path)).orElseThrow(() -> new TableNotExistException(getName(), path));
        Map<String, String> time = Map.of(
                DeltaOptions.TIMESTAMP.key(), Instant.ofEpochMilli(timestamp).toString());
        TableSnapshot named = request(() -> tables.parse(found, time, session.zone()))
                .newScan()
                .buildSnapshot();
        Snapshot snapshot = named.snapshot();
        String versioned = found.name().at(snapshot.version());
        TimeTravelGuard.check(path, versioned);
        return new TimeTravelView(
                declare(found, named.table(), snapshot).getUnresolvedSchema(),
                ObjectIdentifier.of(getName(), path.getDatabaseName(), versioned));
    }

    private CatalogTable declare(Found found, DeltaTable table, Snapshot snapshot) {
        Map<String, String> options = new TreeMap<>(found.options());

        SystemTable system = found.name().system();
        if (system != null) {
            options.put(SystemTable.OPTION, system.key());
            Schema schema = Schema.newBuilder().fromRowDataType(system.type()).build();
            return CatalogTable.newBuilder()
                    .schema(schema)
                    .options(SecretOptions.hide(options))
                    .build();
        }
        CatalogSchema columns = columns(found, table, snapshot);
        return CatalogTable.newBuilder()
                .schema(columns.schema())
                .partitionKeys(columns.partitionKeys())
                .comment(columns.comment())
                .options(SecretOptions.hide(options))
                .build();
    }

    private CatalogSchema columns(Found found, DeltaTable table, Snapshot snapshot) {
        List<Object> version = List.of(table.root(), snapshot.metadata().id(), snapshot.version());
        return new CatalogSchema(
                found.name().isTyped()
                        ? snapshot.withSchema(
                                views.get(version, unused -> request(() -> VariantViews.infer(table, snapshot))))
                        : snapshot,
                found.entry());
    }

    /** Declares a table for a DataStream program. The hints override its options. */
    TableDeclaration declare(ObjectPath path, Map<String, String> hints) {
        Opened table = request(() -> tables.open(path, session.zone()))
                .filter(opened -> opened.found().name().system() == null)
                .orElseThrow(() -> new ValidationException(
                        "There is no Delta table %s in %s. Check its name. A system table can be read only in SQL."
                                .formatted(path, metastore)));
        Map<String, String> options = new HashMap<>(table.found().options());
        options.putAll(hints);
        return new TableDeclaration(
                columns(table.found(), table.table(), table.snapshot()).rowType(),
                request(() -> tables.admit(path, options, false)));
    }

    private Opened open(ObjectPath path) throws TableNotExistException {
        return request(() -> tables.open(path, session.zone()))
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
            return request(() -> partitions.list(wanted.getPartitionSpec())).stream()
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
            // Flink has just asked for the table itself.
            Opened last = tables.lastOpened(path).orElse(null);
            Opened table = last != null ? last : open(path);
            return table.found().name().system() != null
                    ? CatalogTableStatistics.UNKNOWN
                    : statistics.get(table.snapshot(), snapshot -> request(() -> estimate(table.table(), snapshot)));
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

    private <T> T request(SupplierWithException<T, IOException> request) {
        try {
            return request.get();
        } catch (IOException | UncheckedIOException e) {
            Optional<ServiceException> answer = ExceptionUtils.findThrowable(e, ServiceException.class);
            if (answer.isPresent()) {
                // The SQL client prints only the last cause, and that must name this catalog.
                CatalogException failure = new CatalogException("The Delta catalog '%s' has failed. %s"
                        .formatted(getName(), answer.get().getMessage()));
                failure.addSuppressed(e);
                throw failure;
            }
            throw new CatalogException(
                    "The Delta catalog '%s' cannot read its storage for %s. Check that it is reachable and readable."
                            .formatted(getName(), metastore),
                    e);
        }
    }
}
