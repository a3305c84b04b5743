package io.flinkdelta.flink.source.state;

import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Serializes a split, for a reader's state and for the transfer to a reader. */
@Internal
public final class SplitSerializer implements SimpleVersionedSerializer<DeltaSourceSplit> {
    private static final int VERSION = 4;

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(DeltaSourceSplit split) throws IOException {
        StateWriter out = new StateWriter();
        write(out, split);
        return out.getCopyOfBuffer();
    }

    @Override
    public DeltaSourceSplit deserialize(int version, byte[] bytes) throws IOException {
        return StateReader.readAll("split", version, VERSION, bytes, SplitSerializer::read);
    }

    static void write(StateWriter out, DeltaSourceSplit split) throws IOException {
        out.writeLong(split.id());
        BindingFormat.write(out, split.snapshot());
        out.writeList(split.slices(), SliceFormat::write);
        out.writeLong(split.firstRow());
    }

    static DeltaSourceSplit read(StateReader in) throws IOException {
        return new DeltaSourceSplit(
                in.readLong(), BindingFormat.read(in), in.readList(SliceFormat::read), in.readLong());
    }
}
