package io.flinkdelta.flink.source.event;

import io.flinkdelta.flink.source.changelog.VersionWatermark;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * How far all readers together have come. The enumerator tells it to those that wait for a split.
 *
 * @param completeVersion every row up to this version has been emitted
 * @param watermark no row that is known and not yet emitted is at or before this time
 * @param isCaughtUp whether there is nothing to read until the next commit
 */
@Internal
public record GlobalProgressEvent(long completeVersion, long watermark, boolean isCaughtUp) implements SourceEvent {
    public static final GlobalProgressEvent START =
            new GlobalProgressEvent(VersionWatermark.NONE, Long.MIN_VALUE, false);
}
