package io.flinkdelta.flink.source.state;

import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.plan.ListingProgress;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.io.IOException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Defers a failure to deserialize the enumerator's state until the enumerator starts. Flink loses a failure that occurs
 * during the restore itself, and the job then hangs.
 */
@Internal
public record DeferredFailureSerializer(EnumeratorStateSerializer format, VersionBinding snapshot)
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
            ScanPosition lost = ScanPosition.ofSnapshot(
                    snapshot.version(), new ListingProgress.Unreadable(String.valueOf(e.getMessage())));
            return new EnumeratorState(
                    snapshot,
                    ScanPlanner.identityOf(snapshot),
                    lost,
                    List.of(),
                    List.of(),
                    List.of(),
                    0,
                    null,
                    null,
                    null,
                    null,
                    null);
        }
    }
}
