package io.flinkdelta.flink.source.reader;

import io.flinkdelta.flink.source.changelog.ChangelogLayout;
import io.flinkdelta.flink.source.changelog.RowTagger;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Says what a reader emits for a row.
 *
 * @param watermarks the strategy for those records, or null for none
 * @param assignsTimestamps whether a record gets its timestamp from the strategy. Otherwise it has the time of its
 *     commit
 */
@Internal
public record RecordFormat<T>(
        Converter<T> converter, @Nullable WatermarkStrategy<T> watermarks, boolean assignsTimestamps) {
    /** Makes a record, which need only be valid until the next call. */
    public interface Converter<T> {
        T convert(RowData row, boolean isRetraction, long version);
    }

    /** Returns the format of rows that go to Flink's table runtime, or to a changelog's operator. */
    public static RecordFormat<RowData> ofRows(SourceRuntimeConfig config) {
        ChangelogLayout changelog = config.changelog();
        return new RecordFormat<>(
                changelog == null ? (row, isRetraction, version) -> row : new RowTagger(changelog)::tag,
                config.isStreaming() ? config.watermarks() : null,
                false);
    }
}
