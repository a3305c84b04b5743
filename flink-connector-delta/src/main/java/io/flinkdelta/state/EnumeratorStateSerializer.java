package io.flinkdelta.state;

import io.flinkdelta.log.Cursor;
import io.flinkdelta.log.LogSegment;
import io.flinkdelta.log.LogSegment.Checkpoint;
import io.flinkdelta.log.LogSegment.Compaction;
import io.flinkdelta.log.LogSegment.Part;
import io.flinkdelta.plan.Progress;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Stores the enumerator's state. It embeds splits, so a new split format is a new one here too. */
@Internal
public final class EnumeratorStateSerializer implements SimpleVersionedSerializer<EnumeratorState> {
    private static final int VERSION = 2;

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(EnumeratorState state) throws IOException {
        StateWriter out = new StateWriter();
        BindingFormat.write(out, state.snapshot());
        writeProgress(out, state.progress());
        out.writeList(state.planned(), SliceFormat::write);
        out.writeList(state.returned(), SplitSerializer::write);
        out.writeLong(state.nextSplitId());
        return out.getCopyOfBuffer();
    }

    @Override
    public EnumeratorState deserialize(int version, byte[] bytes) throws IOException {
        return StateReader.readAll(
                "enumerator state",
                version,
                VERSION,
                bytes,
                in -> new EnumeratorState(
                        BindingFormat.read(in),
                        readProgress(in),
                        in.readList(SliceFormat::read),
                        in.readList(SplitSerializer::read),
                        in.readLong()));
    }

    private static void writeProgress(StateWriter out, Progress progress) throws IOException {
        if (progress instanceof Progress.Replaying replaying) {
            out.writeByte('R');
            writeSegment(out, replaying.segment());
            out.writeInt(replaying.cursor().file());
            out.writeLong(replaying.cursor().position());
            out.writeLong(replaying.cursor().fingerprint());
        } else {
            out.writeByte(progress instanceof Progress.Finished ? 'F' : 'N');
        }
    }

    private static Progress readProgress(StateReader in) throws IOException {
        return switch (in.readByte()) {
            case 'N' -> new Progress.NotStarted();
            case 'R' -> new Progress.Replaying(readSegment(in), new Cursor(in.readInt(), in.readLong(), in.readLong()));
            case 'F' -> new Progress.Finished();
            default -> throw new IOException("Progress of an unknown kind");
        };
    }

    private static void writeSegment(StateWriter out, LogSegment segment) throws IOException {
        out.writeLong(segment.version());
        out.writeOptional(segment.checkpoint(), EnumeratorStateSerializer::writeCheckpoint);
        out.writeList(segment.compactions(), (to, compaction) -> {
            to.writeLong(compaction.first());
            to.writeLong(compaction.last());
        });
    }

    private static LogSegment readSegment(StateReader in) throws IOException {
        return new LogSegment(
                in.readLong(),
                in.readOptional(EnumeratorStateSerializer::readCheckpoint),
                in.readList(from -> new Compaction(from.readLong(), from.readLong())));
    }

    private static void writeCheckpoint(StateWriter out, Checkpoint checkpoint) throws IOException {
        out.writeLong(checkpoint.version());
        out.writeList(checkpoint.parts(), (to, part) -> {
            to.writeText(part.name());
            to.writeLong(part.size());
        });
    }

    private static Checkpoint readCheckpoint(StateReader in) throws IOException {
        return new Checkpoint(in.readLong(), in.readList(from -> new Part(from.readText(), from.readLong())));
    }
}
