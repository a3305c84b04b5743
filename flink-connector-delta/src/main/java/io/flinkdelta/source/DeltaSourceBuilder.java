package io.flinkdelta.source;

import io.flinkdelta.flink.catalog.TableDeclaration;
import io.flinkdelta.flink.internals.FlinkVersionCheck;
import io.flinkdelta.flink.table.DataStreamQuery;
import io.flinkdelta.flink.table.DataStreamScan;
import io.flinkdelta.flink.table.RowConversion;
import io.flinkdelta.flink.table.options.SessionSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Expressions;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link DeltaSource}. Name the table with {@link #path} or {@link #catalogTable}. Without other calls, the
 * source reads every column of the newest version, and ends.
 *
 * <p>{@link #build} and {@link #addTo} read the table's log. They throw a {@link ValidationException} for a wrong
 * option, column or filter.
 *
 * @param <T> the type of the records
 */
@PublicEvolving
public final class DeltaSourceBuilder<T> {
    private final RowConversion<T> conversion;
    private final Map<String, String> options = new HashMap<>();
    private final Map<String, LogicalType> types = new HashMap<>();
    private final List<Expression> filters = new ArrayList<>();
    private List<String> columns = List.of();
    private List<String> metadata = List.of();
    private List<String> primaryKey = List.of();
    private @Nullable String eventTime;
    private Map<String, String> catalogOptions = Map.of();
    private @Nullable ObjectPath catalogTable;
    private ReadableConfig configuration = new Configuration();

    DeltaSourceBuilder(RowConversion<T> conversion) {
        this.conversion = conversion;
    }

    /** Names the folder that holds {@code _delta_log}, as a local path or a URI. */
    public DeltaSourceBuilder<T> path(String path) {
        return option("path", path);
    }

    /**
     * Names a table of a Delta catalog. The options are those of {@code CREATE CATALOG}, and the table's name may end
     * in {@code @v3} or {@code $typed}.
     */
    public DeltaSourceBuilder<T> catalogTable(Map<String, String> catalogOptions, String database, String table) {
        this.catalogOptions = Map.copyOf(catalogOptions);
        catalogTable = new ObjectPath(database, table);
        return this;
    }

    /** Selects columns, in this order. Only their Parquet columns are read. */
    public DeltaSourceBuilder<T> columns(String... names) {
        columns = List.of(names);
        return this;
    }

    /** Reads a column as another type: a wider one, a ROW with fewer fields, or a typed view of a Variant. */
    public DeltaSourceBuilder<T> columnType(String name, DataType type) {
        types.put(name, type.getLogicalType());
        return this;
    }

    /** Appends metadata columns, such as {@code commit-version} or {@code change-type}. Their keys are their names. */
    public DeltaSourceBuilder<T> metadataColumns(String... keys) {
        metadata = List.of(keys);
        return this;
    }

    /**
     * Keeps the rows for which a SQL condition is true, and skips the files and pages that cannot have any. The
     * condition may use any column. Several filters must all hold. A condition that a SQL query would leave to Flink's
     * operators is refused.
     */
    public DeltaSourceBuilder<T> filter(String condition) {
        return filter(Expressions.callSql(condition));
    }

    /**
     * Like {@link #filter(String)}, with an expression of the Table API. Prefer this for values that come from
     * elsewhere.
     */
    public DeltaSourceBuilder<T> filter(Expression condition) {
        filters.add(condition);
        return this;
    }

    /** Reads this snapshot instead of the newest. */
    public DeltaSourceBuilder<T> version(long version) {
        return option("scan.version", Long.toString(version));
    }

    /** Reads the last snapshot that was committed at or before a time. */
    public DeltaSourceBuilder<T> timestamp(Instant time) {
        return option("scan.timestamp", time.toString());
    }

    /** Reads no snapshot, but the commits from this one on. */
    public DeltaSourceBuilder<T> startingVersion(long version) {
        return option("scan.starting-version", Long.toString(version));
    }

    /** Reads no snapshot, but the commits from the first at or after a time. */
    public DeltaSourceBuilder<T> startingTimestamp(Instant time) {
        return option("scan.starting-timestamp", time.toString());
    }

    /** Stops after this commit. */
    public DeltaSourceBuilder<T> endingVersion(long version) {
        return option("scan.ending-version", Long.toString(version));
    }

    /** Stops after the last commit at or before a time. */
    public DeltaSourceBuilder<T> endingTimestamp(Instant time) {
        return option("scan.ending-timestamp", time.toString());
    }

    /**
     * Follows the table, and reads each new commit. One that deletes or updates rows fails the job, unless this is a
     * {@link #changelog} or the option {@code scan.on-change} says otherwise.
     */
    public DeltaSourceBuilder<T> continuous() {
        return option("scan.mode", "continuous");
    }

    /** Sets how often a continuous source looks for new commits. The default is one second. */
    public DeltaSourceBuilder<T> pollInterval(Duration interval) {
        return option("scan.poll-interval", TimeUtils.formatWithHighestUnit(interval));
    }

    /**
     * Emits deletes and updates too, each row with its {@code RowKind}. A changelog needs operators after the source,
     * so finish with {@link #addTo}.
     */
    public DeltaSourceBuilder<T> changelog() {
        return option("scan.on-change", "changelog");
    }

    /**
     * Names the key of a changelog. A key's changes then arrive in order at one task, and an update is
     * {@code UPDATE_BEFORE} and {@code UPDATE_AFTER}.
     */
    public DeltaSourceBuilder<T> primaryKey(String... names) {
        primaryKey = List.of(names);
        return this;
    }

    /**
     * Names the column whose value the watermark strategy's assigner returns: a timestamp, a BIGINT of epoch
     * milliseconds, or the metadata column {@code commit-timestamp}. Files are then read in the order of their times,
     * and the watermark advances during a backfill. Without this, it waits until the source has caught up.
     */
    public DeltaSourceBuilder<T> eventTimeColumn(String name) {
        eventTime = name;
        return this;
    }

    /** Sets any option of the SQL connector, such as {@code s3.endpoint} or {@code scan.on-change}. */
    public DeltaSourceBuilder<T> option(String key, String value) {
        options.put(key, value);
        return this;
    }

    /**
     * Gives the settings that SQL takes from its session, such as {@code table.local-time-zone} and
     * {@code delta.secrets.*}. Pass the environment's configuration.
     */
    public DeltaSourceBuilder<T> configuration(ReadableConfig settings) {
        configuration = settings;
        return this;
    }

    /** Returns the source, for {@code fromSource}. It fixes the version at which a job without state begins. */
    public DeltaSource<T> build() {
        DataStreamScan scan = plan();
        if (scan.isChangelog()) {
            throw new ValidationException(
                    "A changelog or a diff needs operators after the source. Call addTo(env, watermarks, name) instead of build().");
        }
        return toSource(scan);
    }

    /**
     * Adds the source to a job, with the operators that a changelog needs. Their uids are made from the name, so keep
     * it to restore a savepoint.
     */
    public DataStream<T> addTo(StreamExecutionEnvironment environment, WatermarkStrategy<T> watermarks, String name) {
        DataStreamScan scan = plan();
        if (scan.isChangelog()) {
            return scan.addChangelogTo(environment, conversion, watermarks, name);
        }
        SingleOutputStreamOperator<T> records =
                environment.fromSource(toSource(scan), watermarks, name).uid(name + "-source");
        return scan.parallelism() == null ? records : records.setParallelism(scan.parallelism());
    }

    private DeltaSource<T> toSource(DataStreamScan scan) {
        return new DeltaSource<>(scan.toSource(), scan.producedType(), conversion);
    }

    private DataStreamScan plan() {
        FlinkVersionCheck.check(configuration);
        SessionSettings session = new SessionSettings(configuration);
        TableDeclaration table = catalogTable == null
                ? TableDeclaration.of(options, session)
                : TableDeclaration.of(catalogOptions, catalogTable, options, session);
        return new DataStreamScan(
                table.columns(),
                table.options(),
                new DataStreamQuery(columns, types, metadata, filters, primaryKey, eventTime),
                session);
    }
}
