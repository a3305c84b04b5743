package io.flinkdelta.plan;

import io.flinkdelta.log.Cursor;
import io.flinkdelta.log.LogSegment;
import org.apache.flink.annotation.Internal;

/** How far the listing of a version's files has come. */
@Internal
public sealed interface Progress {

    /** No file has been planned, so any log checkpoint may still be chosen. */
    record NotStarted() implements Progress {}

    /** The segment is pinned: a newer log checkpoint would list the files in another order. */
    record Replaying(LogSegment segment, Cursor cursor) implements Progress {}

    /** Every file has been planned. */
    record Finished() implements Progress {}
}
