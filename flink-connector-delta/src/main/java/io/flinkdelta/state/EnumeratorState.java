package io.flinkdelta.state;

import io.flinkdelta.plan.Progress;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Slice;
import io.flinkdelta.split.Split;
import java.util.List;
import org.apache.flink.annotation.Internal;

/**
 * All that the enumerator needs to go on. Its size does not depend on the table's.
 *
 * @param planned files before the cursor that are in no split yet; a bounded number
 * @param returned splits that a failed reader gave back
 */
@Internal
public record EnumeratorState(
        BoundVersion snapshot, Progress progress, List<Slice> planned, List<Split> returned, long nextSplitId) {

    public EnumeratorState {
        planned = List.copyOf(planned);
        returned = List.copyOf(returned);
    }

    public static EnumeratorState initial(BoundVersion snapshot) {
        return new EnumeratorState(snapshot, new Progress.NotStarted(), List.of(), List.of(), 0);
    }
}
