package io.flinkdelta.flink.internals;

import java.lang.reflect.Field;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.operators.SourceOperator;

/**
 * The operator that runs a source's reader. Flink tells a reader neither how the job runs nor which watermark strategy
 * it has.
 */
@Internal
public final class ReaderOperator {
    private final SourceOperator<?, ?> operator;

    /** The context is an inner class of the operator. */
    public ReaderOperator(SourceReaderContext context) {
        operator = (SourceOperator<?, ?>) get(context.getClass(), "this$0", context);
    }

    public boolean isBatch() {
        return !(Boolean) get(SourceOperator.class, "emitProgressiveWatermarks", operator);
    }

    public ReadableConfig jobConfiguration() {
        return operator.getContainingTask().getJobConfiguration();
    }

    /**
     * Returns the strategy that was passed to {@code fromSource}, and keeps Flink from running it. Flink would run it
     * on each split alone, so the first file could make all the others late. Call it while the reader is created.
     */
    @SuppressWarnings("unchecked") // The strategy is of the source's records.
    public <T> WatermarkStrategy<T> takeWatermarkStrategy() {
        WatermarkStrategy<T> strategy = (WatermarkStrategy<T>) get(SourceOperator.class, "watermarkStrategy", operator);
        try {
            field(SourceOperator.class, "watermarkStrategy").set(operator, WatermarkStrategy.noWatermarks());
        } catch (ReflectiveOperationException e) {
            throw unknownOperator(e);
        }
        return strategy;
    }

    private static Object get(Class<?> owner, String name, Object instance) {
        try {
            return field(owner, name).get(instance);
        } catch (ReflectiveOperationException e) {
            throw unknownOperator(e);
        }
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static IllegalStateException unknownOperator(Exception cause) {
        return new IllegalStateException(
                "The Delta source cannot reach Flink's source operator. Pass it to fromSource directly, on a Flink that the connector is tested on.",
                cause);
    }
}
