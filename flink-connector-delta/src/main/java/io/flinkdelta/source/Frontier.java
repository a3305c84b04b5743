package io.flinkdelta.source;

import io.flinkdelta.changelog.VersionMark;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * How far all readers together have come. The enumerator tells it to those that wait for a split.
 *
 * @param completeVersion every row up to this version has been emitted
 * @param watermark no row that is known and not yet emitted is at or before this time
 * @param isQuiet whether there is nothing to read until the next commit
 */
record Frontier(long completeVersion, long watermark, boolean isQuiet) implements SourceEvent {
    static final Frontier START = new Frontier(VersionMark.NONE, Long.MIN_VALUE, false);
}
