package io.flinkdelta.flink.source.reader;

import io.flinkdelta.flink.internals.IdleTimeoutProbe;
import io.flinkdelta.flink.internals.RecordingWatermarkOutput;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.clock.ManualClock;

/**
 * Runs the job's watermark generator on a reader's rows, and keeps the result instead of emitting it. Only the
 * enumerator knows which rows are still to come. The task thread owns this.
 */
final class ReaderWatermarkGenerator {
    private final TimestampAssigner<RowData> assigner;
    private final WatermarkGenerator<RowData> generator;
    private final RecordingWatermarkOutput output = new RecordingWatermarkOutput();
    private final long idleTimeoutNanos;

    ReaderWatermarkGenerator(WatermarkStrategy<RowData> strategy, MetricGroup metrics) {
        assigner = strategy.createTimestampAssigner(() -> metrics);
        // The generator's clock stands still, because a reader is idle only when the whole table is.
        generator = IdleTimeoutProbe.createGenerator(strategy, metrics, new ManualClock());
        idleTimeoutNanos = IdleTimeoutProbe.findNanos(strategy);
    }

    long idleTimeoutNanos() {
        return idleTimeoutNanos;
    }

    /** Takes the row's commit time, or {@link TimestampAssigner#NO_TIMESTAMP} for a row of a snapshot. */
    void onRow(RowData row, long recordTimestamp) {
        generator.onEvent(row, assigner.extractTimestamp(row, recordTimestamp), output);
    }

    long highest() {
        generator.onPeriodicEmit(output);
        return output.highestWatermark();
    }
}
