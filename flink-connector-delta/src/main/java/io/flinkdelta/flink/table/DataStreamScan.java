package io.flinkdelta.flink.table;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.common.error.NameSuggestions;
import io.flinkdelta.common.types.NameIndex;
import io.flinkdelta.delta.scan.DeclaredSchema;
import io.flinkdelta.delta.scan.ResolvedTable;
import io.flinkdelta.delta.scan.ScanBuilder;
import io.flinkdelta.delta.scan.VersionOptions;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.flink.source.DeltaScanSource;
import io.flinkdelta.flink.source.runtime.Execution;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.SessionSettings;
import io.flinkdelta.flink.table.options.TableOptions;
import io.flinkdelta.flink.table.pushdown.ConditionCompiler;
import io.flinkdelta.flink.table.pushdown.FilterPlanner;
import io.flinkdelta.flink.table.pushdown.PushedFilters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Plans the scan of a DataStream program, as {@link DeltaTableSource} plans that of a SQL query. */
@Internal
public final class DataStreamScan {
    private final TableOptions options;
    private final ScanBuilder scan;
    private final ResolvedTable table;
    private final RowType producedType;
    private final SourceQuery query;

    /** Takes the table's own columns, and its options with their secrets. */
    public DataStreamScan(
            RowType tableColumns, Map<String, String> typed, DataStreamQuery wanted, SessionSettings session) {
        RowType declared = declare(tableColumns, wanted.types());
        options = parse(typed, declared, session);
        boolean needsStreaming = options.scan().versions().mode() == VersionOptions.Mode.CONTINUOUS
                || options.scan().onChange() == OnChange.CHANGELOG;
        scan = options.newScan().withSchema(new DeclaredSchema(declared, true), needsStreaming);
        table = scan.resolved();

        List<List<Integer>> all =
                IntStream.range(0, declared.getFieldCount()).mapToObj(List::of).toList();
        List<List<Integer>> projection = wanted.columns().isEmpty()
                ? all
                : wanted.columns().stream()
                        .map(name -> List.of(positionOf(name, declared)))
                        .toList();
        List<MetadataColumn> metadata =
                wanted.metadata().stream().map(DataStreamScan::metadataColumn).toList();
        producedType = new RowType(
                false,
                Stream.concat(
                                projection.stream()
                                        .map(column -> declared.getFields().get(column.get(0))),
                                metadata.stream()
                                        .map(column -> new RowType.RowField(
                                                column.key(),
                                                column.type().toFlink().getLogicalType())))
                        .toList());
        WatermarkColumn time = wanted.eventTime() == null ? null : timeColumn(wanted.eventTime(), declared);
        TableConstraints constraints = new TableConstraints(
                wanted.primaryKey().stream()
                        .map(name -> selectedPositionOf(name, declared))
                        .toList(),
                time != null,
                time);
        SourceQuery unfiltered = new SourceQuery(
                constraints,
                projection,
                metadata,
                PushedFilters.NONE,
                new ConditionCompiler(session, Thread.currentThread().getContextClassLoader()));
        query = wanted.filters().isEmpty() ? unfiltered : filter(unfiltered, wanted.filters(), all);
    }

    /** A source is bounded unless the program says otherwise, in whichever runtime. */
    private static TableOptions parse(Map<String, String> typed, RowType declared, SessionSettings session) {
        Map<String, String> withMode = new HashMap<>(typed);
        if (DeltaOptions.spellings(DeltaOptions.MODE).stream().noneMatch(typed::containsKey)) {
            withMode.put(DeltaOptions.MODE.key(), "bounded");
        }
        return TableOptions.parse(withMode, declared.getFieldNames(), session.zone());
    }

    private static RowType declare(RowType columns, Map<String, LogicalType> types) {
        List<RowType.RowField> fields = new ArrayList<>(columns.getFields());
        types.forEach((name, type) -> {
            int position = positionOf(name, columns);
            fields.set(position, new RowType.RowField(fields.get(position).getName(), type));
        });
        return new RowType(false, fields);
    }

    private static int positionOf(String name, RowType columns) {
        RowType.RowField column = new NameIndex<>(columns.getFields(), RowType.RowField::getName).find(name);
        if (column == null) {
            throw new ValidationException("The Delta table has no column `%s`. The nearest are %s."
                    .formatted(name, NameSuggestions.nearest(name, columns.getFieldNames())));
        }
        return columns.getFieldIndex(column.getName());
    }

    private int selectedPositionOf(String name, RowType declared) {
        int position = positionOf(name, declared);
        if (producedType.getFieldIndex(declared.getFields().get(position).getName()) < 0) {
            throw new ValidationException(
                    "The key or the event time of the %s has the column `%s`, which is not selected. Add it to columns()."
                            .formatted(table.describe(), name));
        }
        return position;
    }

    private static MetadataColumn metadataColumn(String key) {
        List<String> keys =
                Stream.of(MetadataColumn.values()).map(MetadataColumn::key).toList();
        if (!keys.contains(key)) {
            throw new ValidationException(
                    "A Delta table has no metadata column '%s'. Choose from %s.".formatted(key, keys));
        }
        return MetadataColumn.withKey(key);
    }

    private WatermarkColumn timeColumn(String name, RowType declared) {
        if (name.equals(MetadataColumn.COMMIT_TIMESTAMP.key()) && producedType.getFieldIndex(name) >= 0) {
            return new WatermarkColumn(List.of(), null);
        }
        int position = selectedPositionOf(name, declared);
        LogicalType type = declared.getTypeAt(position);
        if (!type.is(LogicalTypeFamily.TIMESTAMP) && !type.is(LogicalTypeRoot.BIGINT)) {
            throw new ValidationException(
                    "The event time `%s` of the %s is %s. Name a timestamp, or a BIGINT of epoch milliseconds."
                            .formatted(name, table.describe(), type));
        }
        return new WatermarkColumn(List.of(position), type.is(LogicalTypeRoot.BIGINT) ? 1 : null);
    }

    private SourceQuery filter(SourceQuery unfiltered, List<Expression> filters, List<List<Integer>> all) {
        List<ResolvedExpression> conditions = FilterPlanner.resolve(filters, table.columns(), unfiltered.compiler());
        SourceQuery filtered = conditions == null
                ? null
                : unfiltered.where(conditions, all, table, options.scan().skipping());
        if (filtered == null || !filtered.filters().remaining().isEmpty()) {
            throw new ValidationException(
                    "The source of the %s cannot evaluate all of the filter %s. Keep its plain comparisons, and apply the rest with DataStream.filter."
                            .formatted(
                                    table.describe(),
                                    filters.stream()
                                            .map(Expression::asSummaryString)
                                            .collect(joining(" AND "))));
        }
        return filtered;
    }

    public RowType producedType() {
        return producedType;
    }

    /** Whether the rows need a shuffle and an operator after the source. */
    public boolean isChangelog() {
        return table.isChangelog();
    }

    /** Returns null if the program decides. */
    public @Nullable Integer parallelism() {
        return options.parallelism();
    }

    /** The readers take the watermark strategy from Flink's operator. */
    public DeltaScanSource toSource() {
        return toSource(config(WatermarkStrategy.noWatermarks()));
    }

    private SourceRuntimeConfig config(WatermarkStrategy<RowData> watermarks) {
        return new SourceRuntimeConfig(Execution.UNKNOWN, options.rowsPerSecond(), watermarks, query.changelog(table));
    }

    private DeltaScanSource toSource(SourceRuntimeConfig config) {
        return new DeltaScanSource(
                query.buildScan(scan, options.scan().skipping(), ScanPushdowns.NO_LIMIT, List.of(), true),
                config,
                null);
    }

    /** Savepoints depend on the uids, which begin with the name. */
    public <T> DataStream<T> addChangelogTo(
            StreamExecutionEnvironment environment,
            RowConversion<T> conversion,
            WatermarkStrategy<T> watermarks,
            String name) {
        ChangelogRecords<T> records = new ChangelogRecords<>(producedType, conversion, environment.clean(watermarks));
        SourceRuntimeConfig config = config(records);
        return records.convert(new DeltaDataStreamProvider(
                        name,
                        () -> toSource(config),
                        table.isBounded(),
                        config,
                        query.producedType(table),
                        options.parallelism())
                .addTo(environment, role -> Optional.of(name + "-" + role)));
    }
}
