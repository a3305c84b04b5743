package io.flinkdelta.flink.catalog.system;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.TableSnapshot;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.flink.source.runtime.JobFailures;
import io.flinkdelta.flink.table.options.SessionSettings;
import io.flinkdelta.flink.table.options.TableOptions;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.RuntimeConverter;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.util.Collector;

/**
 * Reads a system table in one task. A single input record produces all the rows, so no Flink checkpoint can fall
 * between them. The source therefore needs no state to deliver each row exactly once.
 */
@Internal
public final class SystemTableSource implements ScanTableSource, SupportsLimitPushDown {
    private final SystemTable table;
    private final Map<String, String> options;
    private final SessionSettings session;
    private long limit = Long.MAX_VALUE;

    public SystemTableSource(SystemTable table, Map<String, String> options, SessionSettings session) {
        this.session = session;
        this.table = table;
        this.options = Map.copyOf(options);
    }

    private record Rows(
            SystemTable table,
            DeltaTable deltaTable,
            long version,
            long limit,
            DynamicTableSource.DataStructureConverter converter)
            implements FlatMapFunction<Long, RowData> {
        @Override
        public void flatMap(Long trigger, Collector<RowData> output) {
            converter.open(RuntimeConverter.Context.create(getClass().getClassLoader()));
            try {
                table.read(
                        TableSnapshot.load(deltaTable, version),
                        limit,
                        row -> output.collect((RowData) converter.toInternal(row)));
            } catch (DeltaReadException | IOException e) {
                throw JobFailures.toJobFailure(e);
            }
        }
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        DataStructureConverter converter = context.createDataStructureConverter(table.type());
        TypeInformation<RowData> type = context.createTypeInformation(table.type());
        return new DataStreamScanProvider() {
            @Override
            public DataStream<RowData> produceDataStream(
                    ProviderContext names, StreamExecutionEnvironment environment) {
                TableSnapshot selected = TableOptions.parse(options, List.of(), session.zone())
                        .newScan()
                        .inScope(session.statement())
                        .buildSnapshot();
                Rows rows =
                        new Rows(table, selected.table(), selected.snapshot().version(), limit, converter);
                DataStreamSource<Long> trigger = environment.fromSequence(0, 0).setParallelism(1);
                SingleOutputStreamOperator<RowData> reader =
                        trigger.flatMap(rows, type).setParallelism(1).name(asSummaryString());
                names.generateUid("trigger").ifPresent(trigger::uid);
                names.generateUid("reader").ifPresent(reader::uid);
                return reader;
            }

            @Override
            public boolean isBounded() {
                return true;
            }
        };
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return ChangelogMode.insertOnly();
    }

    @Override
    public void applyLimit(long rows) {
        limit = rows;
    }

    @Override
    public DynamicTableSource copy() {
        SystemTableSource copy = new SystemTableSource(table, options, session);
        copy.limit = limit;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "Delta " + table.key();
    }
}
