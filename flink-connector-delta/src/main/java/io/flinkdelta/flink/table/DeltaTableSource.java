package io.flinkdelta.flink.table;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.delta.scan.DeclaredSchema;
import io.flinkdelta.delta.scan.ResolvedTable;
import io.flinkdelta.delta.scan.ScanBuilder;
import io.flinkdelta.delta.scan.ScanColumns;
import io.flinkdelta.delta.scan.plan.RowCountEstimator;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.flink.internals.DroppedClauseGuard;
import io.flinkdelta.flink.internals.FlinkVersionCheck;
import io.flinkdelta.flink.internals.PlannerClasses;
import io.flinkdelta.flink.source.DeltaScanSource;
import io.flinkdelta.flink.source.enumerator.DynamicFilterDecoder;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import io.flinkdelta.flink.table.lookup.DeltaLookupFunction;
import io.flinkdelta.flink.table.options.HintedOptions;
import io.flinkdelta.flink.table.options.SessionSettings;
import io.flinkdelta.flink.table.options.TableOptions;
import io.flinkdelta.flink.table.pushdown.ConditionCompiler;
import io.flinkdelta.flink.table.pushdown.DynamicPartitionFilter;
import io.flinkdelta.flink.table.pushdown.PushedAggregates;
import io.flinkdelta.flink.table.pushdown.PushedFilters;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsAggregatePushDown;
import org.apache.flink.table.connector.source.abilities.SupportsDynamicFiltering;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsStatisticReport;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.AggregateExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.plan.stats.TableStats;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Collects what the planner pushes into a scan. The planner's thread owns it. */
@Internal
public final class DeltaTableSource
        implements ScanTableSource,
                LookupTableSource,
                SupportsProjectionPushDown,
                SupportsFilterPushDown,
                SupportsLimitPushDown,
                SupportsAggregatePushDown,
                SupportsDynamicFiltering,
                SupportsStatisticReport,
                SupportsReadingMetadata,
                SupportsWatermarkPushDown {
    private final TableOptions options;
    private final ScanBuilder scan;

    /**
     * The table as the factory saw it, which answers the optimizer. The job reads the statement's version, which may be
     * a later one.
     */
    private final ResolvedTable table;

    private final TableConstraints constraints;

    private final SessionSettings session;
    private final DroppedClauseGuard clauses;
    private final ConditionCompiler compiler;
    private List<List<Integer>> projection;
    private List<MetadataColumn> metadata = List.of();
    private PushedFilters filters = PushedFilters.NONE;
    private @Nullable WatermarkStrategy<RowData> watermarks;
    private long limit = ScanPushdowns.NO_LIMIT;

    /** Null once an aggregate has been refused. */
    private @Nullable PushedAggregates aggregates = PushedAggregates.NONE;

    /**
     * The column lists that joins will prune by. Several scans can share one source, which then cannot tell their joins
     * apart, so pruning needs exactly one list.
     */
    private Set<List<String>> joins = Set.of();

    /** Creates the source of one reference to a table, for the connector's factory or the catalog's. */
    public static DeltaTableSource create(
            DynamicTableFactory.Context context, HintedOptions hints, boolean isFromCatalog) {
        FlinkVersionCheck.check(context.getConfiguration());
        SessionSettings session = new SessionSettings(context.getConfiguration());
        RowType columns = (RowType) context.getPhysicalRowDataType().getLogicalType();
        TableOptions options = TableOptions.parse(hints.options(), columns.getFieldNames(), session.zone());
        return new DeltaTableSource(
                options,
                options.newScan().withSchema(new DeclaredSchema(columns, isFromCatalog), !session.isBatch()),
                TableConstraints.of(context.getCatalogTable().getResolvedSchema(), columns),
                session,
                new DroppedClauseGuard(context, session.isBatch(), hints.hasHints()),
                new ConditionCompiler(session, context.getClassLoader()));
    }

    private DeltaTableSource(
            TableOptions options,
            ScanBuilder scan,
            TableConstraints constraints,
            SessionSettings session,
            DroppedClauseGuard clauses,
            ConditionCompiler compiler) {
        this.clauses = clauses;
        this.constraints = constraints;
        this.session = session;
        this.compiler = compiler;
        this.options = options;
        this.scan = scan;
        table = scan.resolved();
        projection = IntStream.range(0, table.columns().getFieldCount())
                .mapToObj(List::of)
                .toList();
    }

    @Override
    public ChangelogMode getChangelogMode() {
        clauses.checkPlan();
        if (!table.isChangelog() || table.isDiff()) {
            return ChangelogMode.insertOnly();
        }
        return constraints.primaryKey().isEmpty()
                ? ChangelogMode.newBuilder()
                        .addContainedKind(RowKind.INSERT)
                        .addContainedKind(RowKind.DELETE)
                        .build()
                : ChangelogMode.all();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        clauses.checkPlan();
        if (aggregates == null) {
            // The planner discards a source that has refused an aggregate, but a compiled plan keeps using it.
            throw partitionedOtherwise(table);
        }

        SourceRuntimeConfig config = new SourceRuntimeConfig(
                session.execution(), options.rowsPerSecond(), watermarks, query().changelog(table));
        return watermarks != null || table.isChangelog()
                ? new DeltaDataStreamProvider(
                        scan.table().shortName(),
                        () -> source(config),
                        table.isBounded(),
                        config,
                        query().producedType(table),
                        options.parallelism())
                : new LazySourceProvider(() -> source(config), table.isBounded(), options.parallelism());
    }

    private SourceQuery query() {
        return new SourceQuery(constraints, projection, metadata, filters, compiler);
    }

    /**
     * Builds the runtime source. Call it only while Flink translates the statement, because that fixes the versions and
     * the current time.
     */
    private DeltaScanSource source(SourceRuntimeConfig config) {
        clauses.checkScan();
        ScanBuilder builder = scan.inScope(session.statement());
        ResolvedTable current = builder.resolved();
        if (!requireNonNull(aggregates).fits(current)) {
            throw partitionedOtherwise(current);
        } else if (current.isChangelog() != table.isChangelog()) {
            throw new ValidationException(
                    "The range of commits of the %s has changed since the query was planned. Run it again."
                            .formatted(current.describe()));
        }
        ScanSpec spec = query().buildScan(
                        builder, options.scan().skipping(), limit, aggregates.functions(), watermarks != null);
        config.execution().warnIfUnsafe(spec);
        DynamicFilterDecoder join = joins.size() == 1
                ? DynamicPartitionFilter.of(
                        joins.iterator().next(), spec.snapshot().binding())
                : null;
        return new DeltaScanSource(spec, config, join);
    }

    private static ValidationException partitionedOtherwise(ResolvedTable table) {
        return new ValidationException(
                "The plan takes groups, MIN or MAX from the partitions of the %s, which is partitioned in another way now. Compile the plan again."
                        .formatted(table.describe()));
    }

    @Override
    public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
        clauses.checkPlan();
        clauses.onLookup();
        ScanPushdowns pushdowns = new ScanPushdowns(
                filters.atQueryStart(compiler), options.scan().skipping(), ScanPushdowns.NO_LIMIT, List.of());
        return LookupFunctionProvider.of(new DeltaLookupFunction(
                scan.inScope(session.statement())
                        .buildLookup(
                                new ScanColumns(projection, metadata, filters.inputs(), filters.extractions()),
                                pushdowns),
                options.lookup(),
                query().producedType(table).toRowType(),
                context.getKeys(),
                // In batch, Flink does not show its filters to a lookup source, so any of them may compare with zero.
                session.isBatch() || filters.equatesFloatWithZero()));
    }

    @Override
    public boolean supportsNestedProjection() {
        return true;
    }

    /** The paths always refer to the DDL, even when the planner merges scans and calls this again. */
    @Override
    public void applyProjection(int[][] paths, DataType producedType) {
        projection = Stream.of(paths)
                .map(path -> IntStream.of(path).boxed().toList())
                .toList();
    }

    @Override
    public Result applyFilters(List<ResolvedExpression> conditions) {
        filters = query().where(conditions, projection, table, options.scan().skipping())
                .filters();
        return Result.of(filters.accepted(), filters.remaining());
    }

    @Override
    public void applyLimit(long rows) {
        limit = rows;
    }

    @Override
    public boolean applyAggregates(List<int[]> groupings, List<AggregateExpression> calls, DataType producedType) {
        // The rows of a diff are known only after its operator.
        aggregates = groupings.size() == 1 && !table.isChangelog()
                ? PushedAggregates.of(groupings.get(0), calls, projection, table)
                : null;
        if (aggregates != null) {
            projection = aggregates.columns();
            metadata = List.of();
        }
        return aggregates != null;
    }

    @Override
    public List<String> listAcceptedFilterFields() {
        if (options.scan().skipping() == SkippingMode.OFF
                || !table.isOneSnapshot()
                || !PlannerClasses.supportsDynamicFiltering(compiler.classLoader())) {
            return List.of();
        }
        List<RowType.RowField> columns = table.columns().getFields();
        return IntStream.range(0, columns.size())
                .filter(i -> table.isPartitionColumn(List.of(i))
                        && DynamicPartitionFilter.supports(columns.get(i).getType()))
                .mapToObj(i -> columns.get(i).getName())
                .toList();
    }

    @Override
    public void applyDynamicFiltering(List<String> columns) {
        joins = Stream.concat(joins.stream(), Stream.of(List.copyOf(columns))).collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public TableStats reportStatistics() {
        Long rows = table.estimateRows();
        // Flink applies its own estimate for the remaining conditions, so they must not be counted twice.
        double share = filters.remaining().containsAll(filters.accepted())
                ? 1
                : RowCountEstimator.selectivity(filters.filter());
        return rows == null ? TableStats.UNKNOWN : new TableStats(Math.max(1, Math.round(rows * share)));
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        Map<String, DataType> types = new LinkedHashMap<>();
        for (MetadataColumn column : MetadataColumn.values()) {
            types.put(column.key(), column.type().toFlink());
        }
        return types;
    }

    @Override
    public void applyReadableMetadata(List<String> keys, DataType producedType) {
        metadata = keys.stream().map(MetadataColumn::withKey).toList();
    }

    @Override
    public void applyWatermark(WatermarkStrategy<RowData> strategy) {
        watermarks = strategy;
    }

    @Override
    public DynamicTableSource copy() {
        DeltaTableSource copy = new DeltaTableSource(options, scan, constraints, session, clauses, compiler);
        copy.watermarks = watermarks;
        copy.filters = filters;
        copy.projection = projection;
        copy.metadata = metadata;
        copy.limit = limit;
        copy.aggregates = aggregates;
        copy.joins = joins;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return table.describe();
    }
}
