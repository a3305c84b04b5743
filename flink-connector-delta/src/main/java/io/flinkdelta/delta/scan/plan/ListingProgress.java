package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.discovery.ReplayPosition;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** How far the listing of a version's files has come. */
@Internal
public sealed interface ListingProgress {

    /** No file has been planned, so any log checkpoint may still be chosen. */
    record NotStarted() implements ListingProgress {}

    /** The segment is pinned: a newer log checkpoint would list the files in another order. */
    record Replaying(LogSegment segment, ReplayPosition position) implements ListingProgress {}

    /** So many of a commit's actions have been passed, or of the files in which its snapshots differ. */
    record InCommit(long actions) implements ListingProgress {}

    /**
     * The files are taken by their earliest event time, and then by their place in the log, and these are the last one's.
     *
     * @param segment pinned, for a snapshot
     * @param fingerprint of the files up to that one
     */
    record ByEventTime(@Nullable LogSegment segment, long time, long ordinal, long fingerprint)
            implements ListingProgress {}

    /** Every file has been planned. */
    record Finished() implements ListingProgress {}

    /** The stored state could not be read, so the scan must fail. It is never stored. */
    record Unreadable(String problem) implements ListingProgress {}
}
