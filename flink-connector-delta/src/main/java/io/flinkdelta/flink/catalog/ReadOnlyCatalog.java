package io.flinkdelta.flink.catalog;

import io.flinkdelta.flink.table.function.VariantModule;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.catalog.AbstractCatalog;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogFunctionImpl;
import org.apache.flink.table.catalog.CatalogModel;
import org.apache.flink.table.catalog.CatalogPartition;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.catalog.exceptions.FunctionNotExistException;
import org.apache.flink.table.catalog.stats.CatalogColumnStatistics;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;
import org.apache.flink.table.factories.FunctionDefinitionFactory;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.functions.FunctionIdentifier;

/** The base of a catalog that refuses every change, has no views, and has the Variant functions in every database. */
abstract class ReadOnlyCatalog extends AbstractCatalog {
    private final VariantModule functions = new VariantModule();

    ReadOnlyCatalog(String name, String defaultDatabase) {
        super(name, defaultDatabase);
    }

    private CatalogException refusal() {
        return new CatalogException(
                "The Delta catalog '%s' is read-only. Make your own tables, views and functions TEMPORARY, or put them in another catalog. Change a Delta table with its writer."
                        .formatted(getName()));
    }

    @Override
    public final List<String> listViews(String database) {
        return List.of();
    }

    /** Flink's interface has this method from 2.2 on. */
    @SuppressWarnings("MissingOverride")
    public final List<String> listMaterializedTables(String database) {
        return List.of();
    }

    @Override
    public final List<String> listFunctions(String database) {
        return functions.listFunctions().stream()
                .map(FunctionIdentifier::normalizeName)
                .sorted()
                .toList();
    }

    @Override
    public final List<String> listProcedures(String database) {
        return List.of();
    }

    @Override
    public final CatalogFunction getFunction(ObjectPath path) throws FunctionNotExistException {
        return functions
                .getFunctionDefinition(path.getObjectName())
                .map(function -> new CatalogFunctionImpl(function.getClass().getCanonicalName()))
                .orElseThrow(() -> new FunctionNotExistException(getName(), path));
    }

    @Override
    public final Optional<FunctionDefinitionFactory> getFunctionDefinitionFactory() {
        return Optional.of(new FunctionDefinitionFactory() {
            @Override
            public FunctionDefinition createFunctionDefinition(String name, CatalogFunction function, Context context) {
                return functions.getFunctionDefinition(name).orElseThrow();
            }
        });
    }

    @Override
    public final boolean functionExists(ObjectPath path) {
        return listFunctions(path.getDatabaseName()).contains(FunctionIdentifier.normalizeName(path.getObjectName()));
    }

    @Override
    public final void createDatabase(String name, CatalogDatabase database, boolean ignoreIfExists) {
        throw refusal();
    }

    @Override
    public final void dropDatabase(String name, boolean ignoreIfNotExists, boolean cascade) {
        throw refusal();
    }

    @Override
    public final void alterDatabase(String name, CatalogDatabase database, boolean ignoreIfNotExists) {
        throw refusal();
    }

    @Override
    public final void createTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfExists) {
        throw refusal();
    }

    @Override
    public final void dropTable(ObjectPath path, boolean ignoreIfNotExists) {
        throw refusal();
    }

    @Override
    public final void renameTable(ObjectPath path, String name, boolean ignoreIfNotExists) {
        throw refusal();
    }

    @Override
    public final void alterTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfNotExists) {
        throw refusal();
    }

    @Override
    public final void createPartition(
            ObjectPath path, CatalogPartitionSpec spec, CatalogPartition partition, boolean ignoreIfExists) {
        throw refusal();
    }

    @Override
    public final void dropPartition(ObjectPath path, CatalogPartitionSpec spec, boolean ignoreIfNotExists) {
        throw refusal();
    }

    @Override
    public final void alterPartition(
            ObjectPath path, CatalogPartitionSpec spec, CatalogPartition partition, boolean ignoreIfNotExists) {
        throw refusal();
    }

    @Override
    public final void createFunction(ObjectPath path, CatalogFunction function, boolean ignoreIfExists) {
        throw refusal();
    }

    @Override
    public final void alterFunction(ObjectPath path, CatalogFunction function, boolean ignoreIfNotExists) {
        throw refusal();
    }

    @Override
    public final void dropFunction(ObjectPath path, boolean ignoreIfNotExists) {
        throw refusal();
    }

    @Override
    public final void createModel(ObjectPath path, CatalogModel model, boolean ignoreIfExists) {
        throw refusal();
    }

    @Override
    public final void alterTableStatistics(
            ObjectPath path, CatalogTableStatistics statistics, boolean ignoreIfNotExists) {
        throw refusal();
    }

    @Override
    public final void alterTableColumnStatistics(
            ObjectPath path, CatalogColumnStatistics statistics, boolean ignoreIfNotExists) {
        throw refusal();
    }

    @Override
    public final void alterPartitionStatistics(
            ObjectPath path, CatalogPartitionSpec spec, CatalogTableStatistics statistics, boolean ignoreIfNotExists) {
        throw refusal();
    }

    @Override
    public final void alterPartitionColumnStatistics(
            ObjectPath path, CatalogPartitionSpec spec, CatalogColumnStatistics statistics, boolean ignoreIfNotExists) {
        throw refusal();
    }
}
