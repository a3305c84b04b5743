package io.flinkdelta.flink.internals;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.util.clock.ManualClock;
import org.apache.flink.util.clock.RelativeClock;

/**
 * Finds the idle timeout of a watermark strategy, which has no getter for it. Reading the option would not do: a
 * compiled plan brings the timeout of the session that compiled it. So a generator is given a clock that is advanced
 * until the generator reports idleness.
 */
@Internal
public final class IdleTimeoutProbe {
    public static final long NEVER = Long.MAX_VALUE;

    private static final long MAX_TIMEOUT = Duration.ofDays(365).toNanos();

    private record Context(MetricGroup getMetricGroup, RelativeClock getInputActivityClock)
            implements WatermarkGeneratorSupplier.Context {}

    private IdleTimeoutProbe() {}

    /** Returns the timeout to within a percent, or {@link #NEVER}. */
    public static long findNanos(WatermarkStrategy<?> strategy) {
        // Flink takes a time of 0 to mean that its timer has not started.
        ManualClock clock = new ManualClock(1);
        WatermarkGenerator<?> generator = createGenerator(strategy, new UnregisteredMetricsGroup(), clock);
        RecordingWatermarkOutput output = new RecordingWatermarkOutput();
        while (clock.relativeTimeNanos() < MAX_TIMEOUT) {
            generator.onPeriodicEmit(output);
            if (output.isIdle()) {
                return clock.relativeTimeNanos();
            }
            clock.advanceTime(1 + clock.relativeTimeNanos() / 100, TimeUnit.NANOSECONDS);
        }
        return NEVER;
    }

    /** Creates a generator that measures idleness by the given clock. */
    public static <T> WatermarkGenerator<T> createGenerator(
            WatermarkStrategy<T> strategy, MetricGroup metrics, RelativeClock clock) {
        return strategy.createWatermarkGenerator(new Context(metrics, clock));
    }
}
