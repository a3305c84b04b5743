package io.flinkdelta.flink.source.changelog;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.watermark.LongWatermark;
import org.apache.flink.api.common.watermark.LongWatermarkDeclaration;
import org.apache.flink.api.common.watermark.WatermarkDeclaration;
import org.apache.flink.api.common.watermark.WatermarkDeclarations;

/**
 * Follows a reader's rows to every sequencer, and says that it will send no more of any version up to this one. Flink
 * passes on the lowest of all the readers' marks.
 *
 * <p>It is one of Flink's custom watermarks. That leaves the ordinary one to event time, with its idleness and alignment.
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
