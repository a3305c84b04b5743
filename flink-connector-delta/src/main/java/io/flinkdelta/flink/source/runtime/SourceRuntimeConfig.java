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
 * @param watermarks the job's watermark strategy, or null if it has none
 * @param changelog null unless the source emits a changelog or a diff
 */
@Internal
public record SourceRuntimeConfig(
        Execution execution,
        @Nullable Integer rowsPerSecond,
        @Nullable WatermarkStrategy<RowData> watermarks,
        @Nullable ChangelogLayout changelog)
        implements Serializable {
    public boolean isStreaming() {
        return execution != Execution.BATCH;
    }

    /**
     * Whether the enumerator must send readers the progress of the whole source. In batch, the end of the input is the
     * only progress.
     */
    public boolean needsGlobalProgress() {
        return isStreaming() && (watermarks != null || changelog != null);
    }

    public SourceRuntimeConfig with(Execution known) {
        return new SourceRuntimeConfig(known, rowsPerSecond, watermarks, changelog);
    }
}
