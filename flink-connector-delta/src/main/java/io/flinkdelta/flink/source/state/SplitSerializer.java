package io.flinkdelta.flink.source.state;

import io.flinkdelta.delta.scan.serde.BindingFormat;
import io.flinkdelta.delta.scan.serde.SliceFormat;
import io.flinkdelta.delta.scan.serde.StateReader;
import io.flinkdelta.delta.scan.serde.StateWriter;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.io.IOException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Serializes a split, for a reader's state and for the transfer to a reader. */
@Internal
public final class SplitSerializer implements SimpleVersionedSerializer<DeltaSourceSplit> {
    @Override
    public int getVersion() {
        return StateWriter.VERSION;
    }

    @Override
    public byte[] serialize(DeltaSourceSplit split) throws IOException {
        StateWriter out = new StateWriter();
        write(out, split);
        return out.getCopyOfBuffer();
    }

    @Override
    public DeltaSourceSplit deserialize(int version, byte[] bytes) throws IOException {
        return StateReader.readAll("split", version, bytes, SplitSerializer::read);
    }

    static void write(StateWriter out, DeltaSourceSplit split) throws IOException {
        out.writeLong(split.id());
        SliceFormat.writeAll(out, split.slices());
        out.writeLong(split.firstRow());
    }

    static DeltaSourceSplit read(StateReader in) throws IOException {
        return new DeltaSourceSplit(
                in.readLong(), in.isAtLeast4() ? SliceFormat.readAll(in) : readSlicesOfOneVersion(in), in.readLong());
    }

    private static List<PlannedSlice> readSlicesOfOneVersion(StateReader in) throws IOException {
        VersionBinding version = BindingFormat.read(in);
        return in.readList(from -> new PlannedSlice(version, SliceFormat.read(from)));
    }
}
