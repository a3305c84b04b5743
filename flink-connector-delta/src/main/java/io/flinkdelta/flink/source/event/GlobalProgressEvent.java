package io.flinkdelta.flink.source.event;

import io.flinkdelta.flink.source.changelog.VersionWatermark;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * The progress of all readers together. The enumerator sends it to the readers that are asking for a split.
 *
 * @param completeVersion every row up to this version has been emitted
 * @param watermark every known row that is not yet emitted is later than this time
 * @param isCaughtUp whether there is nothing to read until the next commit
 */
@Internal
public record GlobalProgressEvent(long completeVersion, long watermark, boolean isCaughtUp) implements SourceEvent {
    public static final GlobalProgressEvent START =
            new GlobalProgressEvent(VersionWatermark.NONE, Long.MIN_VALUE, false);
}
