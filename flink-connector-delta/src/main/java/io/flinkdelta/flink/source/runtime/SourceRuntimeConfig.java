package io.flinkdelta.flink.source.runtime;

import io.flinkdelta.flink.source.changelog.ChangelogLayout;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * The settings that control how the source emits its rows.
 *
 * @param rowsPerSecond the limit for all readers together, or null for none
 * @param watermarks the DDL's watermark strategy, or null if it has none
 * @param changelog null unless the source emits a changelog
 */
@Internal
public record SourceRuntimeConfig(
        Execution execution,
        @Nullable Integer rowsPerSecond,
        @Nullable WatermarkStrategy<RowData> watermarks,
        @Nullable ChangelogLayout changelog)
        implements Serializable {
    /** How the job runs, which determines when a row is known to have reached the sinks. */
    public enum Execution {
        BATCH,
        STREAMING,
        CHECKPOINTED
    }

    public boolean isStreaming() {
        return execution != Execution.BATCH;
    }

    /** Whether the enumerator must send readers the progress of the whole source. */
    public boolean needsGlobalProgress() {
        return watermarks != null || changelog != null;
    }
}
