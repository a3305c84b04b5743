package io.flinkdelta.benchmark;

import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.types.RowKind;

/** The connector {@code sum}. It adds up a {@link Query} over the rows that it is given, less those taken back. */
record SumSink(Query query) implements DynamicTableSink, Sink<RowData> {
    /** With a BIGINT before them, these columns make a row of {@link Query#THREE}. */
    static final String NULLS = "CAST(NULL AS DECIMAL(15, 2)), CAST(NULL AS DATE)";

    private static final AtomicReference<Result> RESULT = new AtomicReference<>();

    /** The times are from {@link System#nanoTime}. A client learns of a job's end too late to time it. */
    record Result(long sum, long rows, long start, long firstRow, long end) {
        /** From the sink's start to its last row. */
        double millis() {
            return (end - start) / 1e6;
        }
    }

    /** Runs a job of one task in this JVM. */
    static Result run(TableEnvironment session, String table, Query query) throws Exception {
        session.from(table)
                .executeInsert(TableDescriptor.forConnector("sum")
                        .option(Factory.QUERY, query)
                        .build())
                .await();
        return RESULT.getAndSet(null);
    }

    /** Flink finds this as a service. */
    public static final class Factory implements DynamicTableSinkFactory {
        static final ConfigOption<Query> QUERY =
                ConfigOptions.key("query").enumType(Query.class).noDefaultValue();

        @Override
        public String factoryIdentifier() {
            return "sum";
        }

        @Override
        public Set<ConfigOption<?>> requiredOptions() {
            return Set.of(QUERY);
        }

        @Override
        public Set<ConfigOption<?>> optionalOptions() {
            return Set.of();
        }

        @Override
        public DynamicTableSink createDynamicTableSink(DynamicTableFactory.Context context) {
            return new SumSink(Configuration.fromMap(context.getCatalogTable().getOptions())
                    .get(QUERY));
        }
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        return requested;
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
        return SinkV2Provider.of(this);
    }

    @Override
    public DynamicTableSink copy() {
        return this;
    }

    @Override
    public String asSummaryString() {
        return "sum";
    }

    @Override
    public SinkWriter<RowData> createWriter(WriterInitContext context) {
        return new SinkWriter<>() {
            private final long start = System.nanoTime();
            private long sum;
            private long rows;
            private long firstRow;

            @Override
            public void write(RowData row, SinkWriter.Context unused) {
                firstRow = rows++ == 0 ? System.nanoTime() : firstRow;
                sum += row.getRowKind() == RowKind.INSERT || row.getRowKind() == RowKind.UPDATE_AFTER
                        ? query.sum(row)
                        : -query.sum(row);
            }

            @Override
            public void flush(boolean endOfInput) {
                RESULT.set(new Result(sum, rows, start, firstRow, System.nanoTime()));
            }

            @Override
            public void close() {}
        };
    }
}
