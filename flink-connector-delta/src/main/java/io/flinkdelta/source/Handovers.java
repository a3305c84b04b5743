package io.flinkdelta.source;

import static org.apache.flink.util.Preconditions.checkState;

import io.flinkdelta.split.Split;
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
final class Handovers {

    private final Map<Integer, Split> last = new HashMap<>();
    private final Map<Integer, Split> unconfirmed = new HashMap<>();

    /** Each reader's last split at the checkpoints that it may be reset to. */
    private final NavigableMap<Long, Map<Integer, Split>> lastAtCheckpoint = new TreeMap<>();

    /** What a reader that was reset may have lost. */
    private final Map<Integer, Split> doubtful = new HashMap<>();

    /** By id, what was unconfirmed in the restored state. After a rescale, any reader may have the receipt. */
    private final Map<Long, Split> inherited = new HashMap<>();

    private final Set<Integer> reported = new HashSet<>();

    Handovers(List<Split> unconfirmedInState) {
        unconfirmedInState.forEach(split -> inherited.put(split.id(), split));
    }

    void give(int reader, Split split) {
        last.put(reader, split);
        unconfirmed.put(reader, split);
    }

    void confirm(int reader) {
        unconfirmed.remove(reader);
    }

    /** Returns the splits that the enumerator's state must keep. */
    List<Split> checkpoint(long id) {
        // Readers report before Flink takes them for running, and they do not store the receipts again.
        checkState(inherited.isEmpty() && doubtful.isEmpty(), "A restored reader has not reported its splits yet");
        lastAtCheckpoint.put(id, new HashMap<>(last));
        return List.copyOf(unconfirmed.values());
    }

    void completeCheckpoint(long id) {
        lastAtCheckpoint.headMap(id).clear();
    }

    /** Takes the splits that the reader was given after the checkpoint that it is reset to. */
    void reset(int reader, List<Split> later) {
        last.remove(reader);
        unconfirmed.remove(reader);
        for (Map<Integer, Split> splits : lastAtCheckpoint.values()) {
            Split split = splits.remove(reader);
            if (split != null && later.stream().noneMatch(other -> other.id() == split.id())) {
                doubtful.put(reader, split);
            }
        }
    }

    /** Returns the splits that are now known to be lost. */
    List<Split> report(int reader, List<Long> ids, int parallelism) {
        List<Split> lost = new ArrayList<>();
        Split own = doubtful.remove(reader);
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
