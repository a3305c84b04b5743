package io.flinkdelta.flink.source.split;

import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import org.apache.flink.annotation.Internal;

/**
 * A summary of slices that have not been read completely.
 *
 * @param snapshotBytes the part of the bytes that belongs to a snapshot
 * @param firstVersion the lowest version among the slices
 * @param minEventTime a lower bound of their event time: see {@link EventTimeSpec}
 */
@Internal
public record BacklogStats(long files, long bytes, long snapshotBytes, long firstVersion, long minEventTime) {
    public static final BacklogStats NONE = new BacklogStats(0, 0, 0, Long.MAX_VALUE, EventTimeSpec.NONE);

    public static BacklogStats of(DeltaSourceSplit split) {
        return new BacklogStats(
                split.slices().size(),
                split.bytes(),
                split.isOfSnapshot() ? split.bytes() : 0,
                split.firstVersion().version(),
                split.minEventTime());
    }

    static BacklogStats of(PlannedSlice file) {
        return new BacklogStats(
                1,
                file.slice().length(),
                file.isOfSnapshot() ? file.slice().length() : 0,
                file.version().version(),
                file.slice().file().minEventTime());
    }

    public BacklogStats plus(BacklogStats other) {
        return new BacklogStats(
                files + other.files,
                bytes + other.bytes,
                snapshotBytes + other.snapshotBytes,
                Math.min(firstVersion, other.firstVersion),
                Math.min(minEventTime, other.minEventTime));
    }
}
