package io.flinkdelta.flink.source.enumerator;

import static org.apache.flink.util.Preconditions.checkState;

import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds splits that a Flink checkpoint lost on their way to a reader. The coordinator thread owns this.
 *
 * <p>Flink counts a split as assigned once it is in the reader's mailbox. But the trigger of an unaligned checkpoint
 * overtakes the mailbox, and the split is then in neither the enumerator's state nor the reader's. Only a reader's
 * latest split can be lost this way. So each reader stores a receipt for its latest split, and reports its splits and
 * receipts after a restore.
 */
final class SplitAckTracker {

    private final Map<Integer, DeltaSourceSplit> last = new HashMap<>();
    private final Map<Integer, DeltaSourceSplit> unconfirmed = new HashMap<>();

    /** For each checkpoint that a reader may be reset to, every reader's latest split at that time. */
    private final NavigableMap<Long, Map<Integer, DeltaSourceSplit>> lastAtCheckpoint = new TreeMap<>();

    /** For each reader that was reset, the split that it may have lost. */
    private final Map<Integer, DeltaSourceSplit> possiblyLost = new HashMap<>();

    /**
     * The splits that were unconfirmed in the restored state, by id. After a rescale, any reader may hold a split's
     * receipt.
     */
    private final Map<Long, DeltaSourceSplit> inherited = new HashMap<>();

    private final Set<Integer> reported = new HashSet<>();

    SplitAckTracker(List<DeltaSourceSplit> unconfirmedInState) {
        unconfirmedInState.forEach(split -> inherited.put(split.id(), split));
    }

    void onAssigned(int reader, DeltaSourceSplit split) {
        last.put(reader, split);
        unconfirmed.put(reader, split);
    }

    void onAck(int reader) {
        unconfirmed.remove(reader);
    }

    /** Returns the splits that the enumerator's state must keep. */
    List<DeltaSourceSplit> onCheckpoint(long id) {
        // Readers report before Flink considers them running. They do not store restored receipts again, so this state
        // could not be recovered later.
        checkState(inherited.isEmpty() && possiblyLost.isEmpty(), "A restored reader has not reported its splits yet");
        lastAtCheckpoint.put(id, new HashMap<>(last));
        return List.copyOf(unconfirmed.values());
    }

    void onCheckpointComplete(long id) {
        lastAtCheckpoint.headMap(id).clear();
    }

    /** {@code later} has the splits that the reader was assigned after the checkpoint that it is reset to. */
    void onReaderReset(int reader, List<DeltaSourceSplit> later) {
        last.remove(reader);
        unconfirmed.remove(reader);
        for (Map<Integer, DeltaSourceSplit> splits : lastAtCheckpoint.values()) {
            DeltaSourceSplit split = splits.remove(reader);
            if (split != null && later.stream().noneMatch(other -> other.id() == split.id())) {
                possiblyLost.put(reader, split);
            }
        }
    }

    /** Returns the splits that are now known to be lost. */
    List<DeltaSourceSplit> onReaderRestored(int reader, List<Long> ids, int parallelism) {
        List<DeltaSourceSplit> lost = new ArrayList<>();
        DeltaSourceSplit own = possiblyLost.remove(reader);
        // An empty report means that the reader had already finished. Any other reader has at least a receipt.
        if (own != null && !ids.isEmpty() && !ids.contains(own.id())) {
            lost.add(own);
        }
        ids.forEach(inherited::remove);
        reported.add(reader);
        if (reported.size() == parallelism) {
            lost.addAll(inherited.values());
            inherited.clear();
        }
        return lost;
    }
}
