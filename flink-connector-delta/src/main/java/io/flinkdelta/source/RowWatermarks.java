package io.flinkdelta.source;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.clock.RelativeClock;

/**
 * Runs the DDL's watermark generator on a reader's rows, but keeps what it gives: only the enumerator knows which rows are
 * still to come. The generator's clock is ours too, since a reader is idle only when the whole table is. The task thread
 * owns this.
 */
final class RowWatermarks implements WatermarkOutput, RelativeClock {
    static final long NEVER = Long.MAX_VALUE;

    private static final long LONGEST_TIMEOUT = Duration.ofDays(365).toNanos();

    private final WatermarkGenerator<RowData> generator;
    private final long idleTimeoutNanos;
    private long highest = Long.MIN_VALUE;
    private long nanos = 1;
    private boolean wasMarkedIdle;

    RowWatermarks(WatermarkStrategy<RowData> strategy, MetricGroup metrics) {
        generator = strategy.createWatermarkGenerator(new WatermarkGeneratorSupplier.Context() {
            @Override
            public MetricGroup getMetricGroup() {
                return metrics;
            }

            @Override
            public RelativeClock getInputActivityClock() {
                return RowWatermarks.this;
            }
        });
        idleTimeoutNanos = findIdleTimeout();
    }

    /** A strategy does not tell its timeout, so the clock is wound forward until it strikes, to within a percent. */
    private long findIdleTimeout() {
        for (; nanos < LONGEST_TIMEOUT; nanos += 1 + nanos / 100) {
            generator.onPeriodicEmit(this);
            if (wasMarkedIdle) {
                return nanos;
            }
        }
        return NEVER;
    }

    long idleTimeoutNanos() {
        return idleTimeoutNanos;
    }

    void see(RowData row) {
        generator.onEvent(row, TimestampAssigner.NO_TIMESTAMP, this);
    }

    long highest() {
        generator.onPeriodicEmit(this);
        return highest;
    }

    @Override
    public void emitWatermark(Watermark watermark) {
        highest = Math.max(highest, watermark.getTimestamp());
    }

    @Override
    public void markIdle() {
        wasMarkedIdle = true;
    }

    @Override
    public void markActive() {}

    @Override
    public long relativeTimeMillis() {
        return TimeUnit.NANOSECONDS.toMillis(nanos);
    }

    @Override
    public long relativeTimeNanos() {
        return nanos;
    }
}
