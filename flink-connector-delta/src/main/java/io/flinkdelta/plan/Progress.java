package io.flinkdelta.plan;

import io.flinkdelta.log.Cursor;
import io.flinkdelta.log.LogSegment;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** How far the listing of a version's files has come. */
@Internal
public sealed interface Progress {

    /** No file has been planned, so any log checkpoint may still be chosen. */
    record NotStarted() implements Progress {}

    /** The segment is pinned: a newer log checkpoint would list the files in another order. */
    record Replaying(LogSegment segment, Cursor cursor) implements Progress {}

    /** So many of a commit's actions have been passed, or of the files in which its snapshots differ. */
    record InCommit(long actions) implements Progress {}

    /**
     * The files are taken by their earliest event time, and then by their place in the log, and these are the last one's.
     *
     * @param segment pinned, for a snapshot
     * @param fingerprint of the files up to that one
     */
    record ByTime(@Nullable LogSegment segment, long time, long place, long fingerprint) implements Progress {}

    /** Every file has been planned. */
    record Finished() implements Progress {}

    /** The stored state could not be read, so the scan must fail. It is never stored. */
    record Lost(String problem) implements Progress {}
}
