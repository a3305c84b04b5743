package io.flinkdelta.flink.table;

import java.util.function.Function;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssignerSupplier;
import org.apache.flink.api.common.eventtime.WatermarkAlignmentParams;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * Applies a DataStream program's record type and watermark strategy to a changelog. Readers need the strategy for their
 * rows, and the records get their timestamps after the changelog's operator.
 */
record ChangelogRecords<T>(RowType type, RowConversion<T> conversion, WatermarkStrategy<T> strategy)
        implements WatermarkStrategy<RowData> {
    @Override
    public TimestampAssigner<RowData> createTimestampAssigner(TimestampAssignerSupplier.Context context) {
        Function<RowData, T> converter = conversion.open(type);
        TimestampAssigner<T> assigner = strategy.createTimestampAssigner(context);
        return (row, commitTime) -> assigner.extractTimestamp(converter.apply(row), commitTime);
    }

    @Override
    public WatermarkGenerator<RowData> createWatermarkGenerator(WatermarkGeneratorSupplier.Context context) {
        Function<RowData, T> converter = conversion.open(type);
        WatermarkGenerator<T> generator = strategy.createWatermarkGenerator(context);
        return new WatermarkGenerator<>() {
            @Override
            public void onEvent(RowData row, long time, WatermarkOutput output) {
                generator.onEvent(converter.apply(row), time, output);
            }

            @Override
            public void onPeriodicEmit(WatermarkOutput output) {
                generator.onPeriodicEmit(output);
            }
        };
    }

    @Override
    public WatermarkAlignmentParams getAlignmentParameters() {
        return strategy.getAlignmentParameters();
    }

    DataStream<T> convert(DataStream<RowData> changes) {
        return changes.transform("DeltaRecords", conversion.type(type), new Converter<>(this));
    }

    @SuppressWarnings("NullAway.Init") // open() sets the fields.
    private static final class Converter<T> extends AbstractStreamOperator<T>
            implements OneInputStreamOperator<RowData, T> {
        private static final long serialVersionUID = 1L;

        private final ChangelogRecords<T> records;
        private transient Function<RowData, T> converter;
        private transient TimestampAssigner<T> assigner;

        Converter(ChangelogRecords<T> records) {
            this.records = records;
        }

        @Override
        public void open() throws Exception {
            super.open();
            converter = records.conversion.open(records.type);
            assigner = records.strategy.createTimestampAssigner(this::getMetricGroup);
        }

        @Override
        public void processElement(StreamRecord<RowData> change) {
            T record = converter.apply(change.getValue());
            output.collect(change.replace(record, assigner.extractTimestamp(record, TimestampAssigner.NO_TIMESTAMP)));
        }
    }
}
