package io.flinkdelta.flink.table;

import io.flinkdelta.flink.source.DeltaScanSource;
import io.flinkdelta.flink.source.changelog.ChangelogLayout;
import io.flinkdelta.flink.source.changelog.NetChangesOperator;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.api.common.eventtime.WatermarkAlignmentParams;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * Builds the operators of a scan that has a watermark or is a changelog. A changelog has readers, a shuffle and a
 * {@link NetChangesOperator}. Savepoints depend on this topology and on these uids.
 *
 * @param name the readers' operator name. Flink supplies its own only from 2.3 on
 * @param parallelism the readers' parallelism, or null for the job's
 */
record DeltaDataStreamProvider(
        String name,
        Supplier<DeltaScanSource> source,
        boolean isBounded,
        SourceRuntimeConfig config,
        InternalTypeInfo<RowData> type,
        @Nullable Integer parallelism)
        implements DataStreamScanProvider {
    @Override
    public DataStream<RowData> produceDataStream(ProviderContext context, StreamExecutionEnvironment environment) {
        return addTo(environment, context::generateUid);
    }

    /** The function gives an operator's uid from its role. */
    DataStream<RowData> addTo(StreamExecutionEnvironment environment, Function<String, Optional<String>> uids) {
        ChangelogLayout changelog = config.changelog();
        DataStreamSource<RowData> readers = environment.fromSource(
                source.get(), alignmentOnly(), name, changelog == null ? type : changelog.taggedType());
        uids.apply(changelog == null ? "source" : "readers").ifPresent(readers::uid);
        if (changelog == null) {
            return readers;
        }
        if (parallelism != null) {
            readers.setParallelism(parallelism);
        }
        KeyedStream<RowData, Integer> shuffled = readers.keyBy(changelog.keyHashSelector(), Types.INT);
        // Once Flink has rescaled an exchange's in-flight rows, that exchange no longer passes version watermarks.
        ((PartitionTransformation<RowData>) shuffled.getTransformation())
                .getPartitioner()
                .disableUnalignedCheckpoints();
        SingleOutputStreamOperator<RowData> netChanges =
                shuffled.transform("DeltaSequencer", type, new NetChangesOperator(changelog));
        uids.apply("sequencer").ifPresent(netChanges::uid);
        return netChanges;
    }

    /**
     * Returns a strategy that generates nothing. Readers emit the watermarks themselves, and Flink only aligns them.
     */
    private WatermarkStrategy<RowData> alignmentOnly() {
        WatermarkAlignmentParams alignment = config.watermarks() == null
                ? WatermarkAlignmentParams.WATERMARK_ALIGNMENT_DISABLED
                : config.watermarks().getAlignmentParameters();
        WatermarkStrategy<RowData> none = WatermarkStrategy.noWatermarks();
        return alignment.isEnabled()
                ? none.withWatermarkAlignment(
                        alignment.getWatermarkGroup(),
                        Duration.ofMillis(alignment.getMaxAllowedWatermarkDrift()),
                        Duration.ofMillis(alignment.getUpdateInterval()))
                : none;
    }

    /**
     * The changelog's operator keeps the job's parallelism. With any other, Flink would add a shuffle that needs a
     * primary key.
     */
    @Override
    public Optional<Integer> getParallelism() {
        return Optional.ofNullable(config.changelog() == null ? parallelism : null);
    }
}
