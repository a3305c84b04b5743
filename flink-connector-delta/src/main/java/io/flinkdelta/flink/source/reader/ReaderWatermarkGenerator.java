package io.flinkdelta.flink.source.reader;

import io.flinkdelta.flink.internals.IdleTimeoutProbe;
import io.flinkdelta.flink.internals.RecordingWatermarkOutput;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.clock.ManualClock;

/**
 * Runs the job's watermark generator on a reader's rows, and keeps the result instead of emitting it. Only the
 * enumerator knows which rows are still to come. The task thread owns this.
 */
final class ReaderWatermarkGenerator<T> {
    private final TimestampAssigner<T> assigner;
    private final WatermarkGenerator<T> generator;
    private final RecordingWatermarkOutput output = new RecordingWatermarkOutput();
    private final long idleTimeoutNanos;

    ReaderWatermarkGenerator(WatermarkStrategy<T> strategy, MetricGroup metrics) {
        assigner = strategy.createTimestampAssigner(() -> metrics);
        // The generator's clock stands still, because a reader is idle only when the whole table is.
        generator = IdleTimeoutProbe.createGenerator(strategy, metrics, new ManualClock());
        idleTimeoutNanos = IdleTimeoutProbe.findNanos(strategy);
    }

    long idleTimeoutNanos() {
        return idleTimeoutNanos;
    }

    /**
     * Takes the row's commit time, or {@link TimestampAssigner#NO_TIMESTAMP} for a row of a snapshot. Returns its event
     * time.
     */
    long onRow(T row, long recordTimestamp) {
        long time = assigner.extractTimestamp(row, recordTimestamp);
        generator.onEvent(row, time, output);
        return time;
    }

    long highest() {
        generator.onPeriodicEmit(output);
        return output.highestWatermark();
    }
}
