package io.flinkdelta.flink.table.pushdown;

import io.flinkdelta.flink.table.function.VariantModule;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.module.Module;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the filters of a DataStream program. It plans them in a private session, over a source that keeps what Flink
 * pushes into it.
 */
@Internal
public final class FilterPlanner {
    private FilterPlanner() {}

    /**
     * Returns the operands of an AND, as a source of these columns would get them. Returns null if Flink would not push
     * all of them.
     */
    public static @Nullable List<ResolvedExpression> resolve(
            List<Expression> filters, RowType columns, ConditionCompiler compiler) {
        TableEnvironment session = TableEnvironment.create(EnvironmentSettings.newInstance()
                .inBatchMode()
                .withClassLoader(compiler.classLoader())
                .build());
        session.getConfig().setLocalTimeZone(compiler.session().zone());
        RecordingSource source = new RecordingSource();
        session.loadModule("variant", new VariantModule());
        session.loadModule("source", source);
        Table rows = session.from(TableDescriptor.forConnector(RecordingSource.NAME)
                .schema(Schema.newBuilder()
                        .fromRowDataType(DataTypes.of(columns))
                        .build())
                .build());
        for (Expression filter : filters) {
            rows = rows.filter(filter);
        }
        String explained = rows.explain();
        String plan = explained.substring(explained.lastIndexOf("== Optimized Execution Plan =="));
        if (!plan.contains("TableSourceScan(")) {
            return List.of(new ValueLiteralExpression(false));
        }
        return plan.lines().anyMatch(line -> line.matches("\\W*Calc\\(.*, where=\\[.*")) ? null : source.conditions;
    }

    /** It is never run. */
    private static final class RecordingSource
            implements Module, DynamicTableSourceFactory, ScanTableSource, SupportsFilterPushDown {
        static final String NAME = "filtered";

        private List<ResolvedExpression> conditions = List.of();

        @Override
        public Optional<DynamicTableSourceFactory> getTableSourceFactory() {
            return Optional.of(this);
        }

        @Override
        public String factoryIdentifier() {
            return NAME;
        }

        @Override
        public Set<ConfigOption<?>> requiredOptions() {
            return Set.of();
        }

        @Override
        public Set<ConfigOption<?>> optionalOptions() {
            return Set.of();
        }

        @Override
        public DynamicTableSource createDynamicTableSource(DynamicTableFactory.Context context) {
            return this;
        }

        @Override
        public Result applyFilters(List<ResolvedExpression> pushed) {
            conditions = List.copyOf(pushed);
            return Result.of(pushed, List.of());
        }

        @Override
        public ChangelogMode getChangelogMode() {
            return ChangelogMode.insertOnly();
        }

        @Override
        public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
            return new DataStreamScanProvider() {
                @Override
                public DataStream<RowData> produceDataStream(
                        ProviderContext names, StreamExecutionEnvironment environment) {
                    return environment.fromData(List.of(), InternalTypeInfo.ofFields());
                }

                @Override
                public boolean isBounded() {
                    return true;
                }
            };
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return NAME;
        }
    }
}
