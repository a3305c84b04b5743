package io.flinkdelta.table;

import io.flinkdelta.source.Delivery;
import java.time.ZoneId;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.jspecify.annotations.Nullable;

/** Reads the settings of the SQL session that plans a query. They are live, so an answer may change between two calls. */
@Internal
public record Session(ReadableConfig config) {
    /** Flink's planner sets this while it translates a statement. It is what {@code CURRENT_TIMESTAMP} gives in batch. */
    private static final ConfigOption<Long> QUERY_START =
            ConfigOptions.key("__table.query-start.epoch-time__").longType().noDefaultValue();

    public ZoneId zone() {
        String zone = config.get(TableConfigOptions.LOCAL_TIME_ZONE);
        return zone.equals(TableConfigOptions.LOCAL_TIME_ZONE.defaultValue())
                ? ZoneId.systemDefault()
                : ZoneId.of(zone);
    }

    boolean isBatch() {
        return config.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH;
    }

    Delivery.Execution execution() {
        if (isBatch()) {
            return Delivery.Execution.BATCH;
        }
        return config.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                        .filter(interval -> interval.toMillis() > 0 && interval.toMillis() < Long.MAX_VALUE)
                        .isPresent()
                ? Delivery.Execution.CHECKPOINTED
                : Delivery.Execution.STREAMING;
    }

    /** When Flink began to translate the current statement, in epoch milliseconds. It is null between statements. */
    @Nullable Long queryStart() {
        return config.getOptional(QUERY_START).orElse(null);
    }
}
