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
 * Finds the splits that a Flink checkpoint has lost on their way to a reader.
 *
 * <p>Flink counts a split as handed over once it is in the reader's mailbox. But the trigger of an unaligned checkpoint
 * jumps that queue, and then the split is in nobody's state. Only a reader's last split can be lost so. Hence each reader
 * stores a receipt for its last one, and after a restore reports what it has. The coordinator thread owns this.
 */
final class SplitAckTracker {

    private final Map<Integer, DeltaSourceSplit> last = new HashMap<>();
    private final Map<Integer, DeltaSourceSplit> unconfirmed = new HashMap<>();

    /** Each reader's last split at the checkpoints that it may be reset to. */
    private final NavigableMap<Long, Map<Integer, DeltaSourceSplit>> lastAtCheckpoint = new TreeMap<>();

    /** What a reader that was reset may have lost. */
    private final Map<Integer, DeltaSourceSplit> possiblyLost = new HashMap<>();

    /** By id, what was unconfirmed in the restored state. After a rescale, any reader may have the receipt. */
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
        // Readers report before Flink takes them for running, and they do not store the receipts again.
        checkState(inherited.isEmpty() && possiblyLost.isEmpty(), "A restored reader has not reported its splits yet");
        lastAtCheckpoint.put(id, new HashMap<>(last));
        return List.copyOf(unconfirmed.values());
    }

    void onCheckpointComplete(long id) {
        lastAtCheckpoint.headMap(id).clear();
    }

    /** Takes the splits that the reader was given after the checkpoint that it is reset to. */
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
        // A reader always has a receipt, unless it had finished by then.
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
