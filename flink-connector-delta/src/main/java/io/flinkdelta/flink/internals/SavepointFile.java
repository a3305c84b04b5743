package io.flinkdelta.flink.internals;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;

/**
 * Reads the state of each source's enumerator from the metadata of a savepoint or a checkpoint. Flink's State Processor
 * API does not offer it.
 */
@Internal
public final class SavepointFile {
    /** The bytes that an enumerator's serializer wrote, and that serializer's version. */
    public record SourceState(String operator, int version, ByteBuffer bytes) {}

    private SavepointFile() {}

    /** Takes the folder or its {@code _metadata} file. */
    public static List<SourceState> readSources(String path) throws IOException {
        List<SourceState> sources = new ArrayList<>();
        try (DataInputStream in = new DataInputStream(AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path)
                .getMetadataHandle()
                .openInputStream())) {
            for (OperatorState operator : Checkpoints.loadCheckpointMetadata(
                            in, SavepointFile.class.getClassLoader(), path)
                    .getOperatorStates()) {
                ByteStreamStateHandle coordinator = operator.getCoordinatorState();
                ByteBuffer bytes = ByteBuffer.wrap(coordinator == null ? new byte[0] : coordinator.getData());
                // A source's coordinator writes its own version, the serializer's version, and the length of the rest.
                int header = 3 * Integer.BYTES;
                if (bytes.limit() >= header && bytes.getInt(2 * Integer.BYTES) == bytes.limit() - header) {
                    sources.add(new SourceState(
                            operator.getOperatorName()
                                    .orElse(operator.getOperatorID().toHexString()),
                            bytes.getInt(Integer.BYTES),
                            bytes.position(header)));
                }
            }
        }
        return sources;
    }
}
