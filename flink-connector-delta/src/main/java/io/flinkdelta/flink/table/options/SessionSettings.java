package io.flinkdelta.flink.table.options;

import io.flinkdelta.flink.internals.CurrentStatement;
import io.flinkdelta.flink.source.runtime.Execution;
import java.time.ZoneId;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;

/**
 * Reads the settings of the SQL session that plans a query. The settings are live, so an answer may change between two
 * calls.
 */
@Internal
public record SessionSettings(ReadableConfig config) {
    public ZoneId zone() {
        String zone = config.get(TableConfigOptions.LOCAL_TIME_ZONE);
        return zone.equals(TableConfigOptions.LOCAL_TIME_ZONE.defaultValue())
                ? ZoneId.systemDefault()
                : ZoneId.of(zone);
    }

    public boolean isBatch() {
        return config.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH;
    }

    public Execution execution() {
        return Execution.of(isBatch(), config);
    }

    /** The statement that Flink is translating in this session, if any. */
    public CurrentStatement statement() {
        return new CurrentStatement(config);
    }
}
