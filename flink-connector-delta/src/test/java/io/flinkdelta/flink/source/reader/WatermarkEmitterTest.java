package io.flinkdelta.flink.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.flink.internals.IdleTimeoutProbe;
import io.flinkdelta.flink.source.event.GlobalProgressEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("flink-internals")
class WatermarkEmitterTest implements WatermarkOutput {
    private static final long SECOND = 1_000_000_000;

    private final List<String> announced = new ArrayList<>();
    private long now;
    private final WatermarkEmitter watermarkEmitter =
            new WatermarkEmitter(version -> announced.add("version " + version), 5 * SECOND, () -> now);

    @Override
    public void emitWatermark(Watermark watermark) {
        announced.add("time " + watermark.getTimestamp());
    }

    @Override
    public void markIdle() {
        announced.add("idle");
    }

    @Override
    public void markActive() {
        announced.add("active");
    }

    private List<String> after(long nanos) {
        now += nanos;
        announced.clear();
        watermarkEmitter.emitIfDue(this);
        return announced;
    }

    private List<String> upon(long version, long watermark, boolean isQuiet) {
        watermarkEmitter.onProgress(new GlobalProgressEvent(version, watermark, isQuiet));
        return after(0);
    }

    @Test
    void aReaderIsNotIdleWhileAnotherHasWork() {
        assertThat(upon(1, 10, true)).containsExactly("version 1", "time 10");
        assertThat(after(4 * SECOND)).isEmpty();

        upon(1, 10, false);

        assertThat(watermarkEmitter.nanosUntilDue()).isEqualTo(Long.MAX_VALUE);
        assertThat(after(100 * SECOND)).isEmpty();
    }

    @Test
    void afterIdlenessTheWatermarkWaitsButVersionsDoNot() {
        upon(1, 10, true);
        assertThat(after(5 * SECOND)).containsExactly("idle");

        assertThat(upon(1, 10, false)).containsExactly("active");
        assertThat(upon(2, 20, true)).containsExactly("version 2");
        assertThat(after(SECOND)).containsExactly("time 20");
        assertThat(after(5 * SECOND)).containsExactly("idle");
    }

    @Test
    void theStrategysTimeoutIsFound() {
        WatermarkStrategy<RowData> strategy = WatermarkStrategy.forMonotonousTimestamps();
        MetricGroup metrics = new UnregisteredMetricsGroup();

        assertThat(new ReaderWatermarkGenerator<>(strategy, metrics).idleTimeoutNanos())
                .isEqualTo(IdleTimeoutProbe.NEVER);
        assertThat(new ReaderWatermarkGenerator<>(strategy.withIdleness(Duration.ofMinutes(1)), metrics)
                        .idleTimeoutNanos())
                .isBetween(60 * SECOND, 61 * SECOND);
    }
}
