package io.flinkdelta.flink.source.runtime;

import io.flinkdelta.flink.source.changelog.ChangelogLayout;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * How rows leave the source.
 *
 * @param rowsPerSecond for all readers together; null for no limit
 * @param watermarks the DDL's; null without one
 * @param changelog null unless the rows go to a sequencer
 */
@Internal
public record SourceRuntimeConfig(
        Execution execution,
        @Nullable Integer rowsPerSecond,
        @Nullable WatermarkStrategy<RowData> watermarks,
        @Nullable ChangelogLayout changelog)
        implements Serializable {
    /** It decides when a row has reached the job's sinks. */
    public enum Execution {
        BATCH,
        STREAMING,
        CHECKPOINTED
    }

    public boolean isStreaming() {
        return execution != Execution.BATCH;
    }

    /** Whether readers are told how far all of them have come. */
    public boolean needsGlobalProgress() {
        return watermarks != null || changelog != null;
    }
}
