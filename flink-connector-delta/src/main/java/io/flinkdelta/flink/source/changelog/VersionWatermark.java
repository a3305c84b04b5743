package io.flinkdelta.flink.source.changelog;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.watermark.LongWatermark;
import org.apache.flink.api.common.watermark.LongWatermarkDeclaration;
import org.apache.flink.api.common.watermark.WatermarkDeclaration;
import org.apache.flink.api.common.watermark.WatermarkDeclarations;

/**
 * A reader's promise that it will send no more rows of any version up to this one. It follows the rows to every
 * {@link NetChangesOperator}, and Flink passes on the minimum over all readers.
 *
 * <p>It is one of Flink's custom watermarks, so the ordinary watermark stays free for event time, idleness and
 * alignment.
 */
@Internal
public final class VersionWatermark {
    /** No version is complete. */
    public static final long NONE = -1;

    public static final long ALL = Long.MAX_VALUE;

    private static final LongWatermarkDeclaration DECLARATION = WatermarkDeclarations.newBuilder("delta-version")
            .typeLong()
            .combineFunctionMin()
            .combineWaitForAllChannels(true)
            .build();

    private VersionWatermark() {}

    public static WatermarkDeclaration declaration() {
        return DECLARATION;
    }

    public static LongWatermark of(long version) {
        return DECLARATION.newWatermark(version);
    }
}
