package io.flinkdelta.source;

import io.flinkdelta.plan.FilePlanner;
import io.flinkdelta.plan.Position;
import io.flinkdelta.plan.Progress;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.state.EnumeratorState;
import io.flinkdelta.state.EnumeratorStateSerializer;
import java.io.IOException;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Puts off the failure to read the enumerator's state until the enumerator starts. Flink loses a failure of the restore
 * itself, and the job hangs.
 */
record CoordinatorSerializer(EnumeratorStateSerializer format, BoundVersion snapshot)
        implements SimpleVersionedSerializer<EnumeratorState> {

    @Override
    public int getVersion() {
        return format.getVersion();
    }

    @Override
    public byte[] serialize(EnumeratorState state) throws IOException {
        return format.serialize(state);
    }

    @Override
    public EnumeratorState deserialize(int version, byte[] bytes) {
        try {
            return format.deserialize(version, bytes);
        } catch (IOException e) {
            Position lost = Position.ofSnapshot(snapshot.version(), new Progress.Lost(String.valueOf(e.getMessage())));
            return new EnumeratorState(
                    snapshot,
                    FilePlanner.identityOf(snapshot),
                    lost,
                    List.of(),
                    List.of(),
                    List.of(),
                    0,
                    null,
                    null,
                    null,
                    null);
        }
    }
}
