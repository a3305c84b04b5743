package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.discovery.ReplayPosition;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A resumable position in the listing of one version's files. */
@Internal
public sealed interface ListingProgress {

    /** No file has been planned, so any log checkpoint may still be chosen. */
    record NotStarted() implements ListingProgress {}

    /**
     * A position in a snapshot's replay. It keeps the segment, because a newer log checkpoint would list the files in
     * another order.
     */
    record Replaying(LogSegment segment, ReplayPosition position) implements ListingProgress {}

    /**
     * The number of a commit's actions that have been planned. For a snapshot diff, it is the number of differing
     * files.
     */
    record InCommit(long actions) implements ListingProgress {}

    /**
     * A position in a listing that is ordered by minimum event time, and then by ordinal in the log. It holds both for
     * the last planned file.
     *
     * @param segment the log files of a snapshot, or null for a commit
     * @param fingerprint a hash of all the files up to the last planned one
     */
    record ByEventTime(@Nullable LogSegment segment, long time, long ordinal, long fingerprint)
            implements ListingProgress {}

    /** Every file has been planned. */
    record Finished() implements ListingProgress {}

    /** The stored state could not be read, so the scan must fail. It is never stored. */
    record Unreadable(String problem) implements ListingProgress {}
}
