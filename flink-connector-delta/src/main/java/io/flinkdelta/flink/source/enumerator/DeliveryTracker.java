package io.flinkdelta.flink.source.enumerator;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.flink.source.state.Undelivered;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which versions have been delivered, and how long the others have waited. In a job with checkpoints, a version
 * is delivered once a completed checkpoint covers it. Emitting is not enough, because network buffers take rows long
 * after a sink has stalled. The coordinator thread writes this, and the metric reporter's thread reads it.
 */
final class DeliveryTracker {
    /** Beyond this many entries, the newest versions share one time. */
    private static final int MAX_TIMES = 10_000;

    /**
     * For some undelivered versions, the commit's time or else when a poll found it. A version without an entry counts
     * as the next one with.
     */
    private final NavigableMap<Long, Long> times = new TreeMap<>();

    private final NavigableMap<Long, Long> firstUnemittedByCheckpoint = new TreeMap<>();
    private long firstUndelivered;
    private long newestSeen = -1;

    /** Call it when an enumerator starts. The times of an earlier enumerator of the same job stay. */
    synchronized void restart(Undelivered first) {
        firstUnemittedByCheckpoint.clear();
        deliverBefore(first.version());
        if (first.since() != null) {
            onCommit(first.version(), first.since());
        }
    }

    synchronized void onNewestVersion(long version, long now) {
        if (version > newestSeen) {
            newestSeen = version;
            onCommit(version, now);
        }
    }

    synchronized void onCommit(long version, long time) {
        if (version >= firstUndelivered) {
            times.merge(version, time, Math::min);
        }
        if (times.size() > MAX_TIMES) {
            times.merge(
                    times.lastKey(),
                    requireNonNull(times.remove(requireNonNull(times.lowerKey(times.lastKey())))),
                    Math::min);
        }
    }

    synchronized Undelivered onCheckpoint(long id, long firstUnemitted) {
        firstUnemittedByCheckpoint.put(id, firstUnemitted);
        return new Undelivered(firstUnemitted, timeFrom(firstUnemitted));
    }

    synchronized void onCheckpointComplete(long id) {
        Long firstUnemitted = firstUnemittedByCheckpoint.get(id);
        if (firstUnemitted != null) {
            deliverBefore(firstUnemitted);
        }
        firstUnemittedByCheckpoint.headMap(id, true).clear();
    }

    synchronized void deliverBefore(long version) {
        firstUndelivered = version;
        times.headMap(version).clear();
    }

    synchronized long newestSeen() {
        return newestSeen;
    }

    synchronized long firstUndelivered() {
        return firstUndelivered;
    }

    /** Returns the age in milliseconds of the oldest undelivered version, or 0 if there is none. */
    synchronized long age(long now) {
        Long time = timeFrom(firstUndelivered);
        return time == null ? 0 : Math.max(0, now - time);
    }

    private @Nullable Long timeFrom(long version) {
        Map.Entry<Long, Long> first = times.ceilingEntry(version);
        return first == null ? null : first.getValue();
    }
}
