package io.flinkdelta.flink.source.state;

import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.discovery.LogSegment.Checkpoint;
import io.flinkdelta.delta.log.discovery.LogSegment.Compaction;
import io.flinkdelta.delta.log.discovery.LogSegment.Part;
import io.flinkdelta.delta.log.discovery.ReplayPosition;
import io.flinkdelta.delta.scan.plan.ChangeSource;
import io.flinkdelta.delta.scan.plan.ListingProgress;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.serde.BindingFormat;
import io.flinkdelta.delta.scan.serde.SliceFormat;
import io.flinkdelta.delta.scan.serde.StateReader;
import io.flinkdelta.delta.scan.serde.StateWriter;
import io.flinkdelta.delta.scan.spec.FilterFingerprint;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.TableIdentity;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Serializes the enumerator's state. The state embeds splits, so a new split format needs a new version here too. */
@Internal
public final class EnumeratorStateSerializer implements SimpleVersionedSerializer<EnumeratorState> {
    @Override
    public int getVersion() {
        return StateWriter.VERSION;
    }

    @Override
    public byte[] serialize(EnumeratorState state) throws IOException {
        StateWriter out = new StateWriter();
        BindingFormat.write(out, state.snapshot());
        out.writeLong(state.identity().version());
        out.writeText(state.identity().tableId());
        out.writeLong(state.position().version());
        out.writeBoolean(state.position().isSnapshot());
        writeProgress(out, state.position().progress());
        out.writeOptional(state.position().notBefore(), StateWriter::writeLong);
        SliceFormat.writeAll(out, state.planned());
        out.writeList(state.returned(), SplitSerializer::write);
        out.writeList(state.unconfirmed(), SplitSerializer::write);
        out.writeLong(state.nextSplitId());
        out.writeOptional(state.onChange(), (to, mode) -> to.writeText(mode.name()));
        out.writeOptional(state.impliedEnd(), StateWriter::writeLong);
        out.writeOptional(state.identity().commitSize(), StateWriter::writeLong);
        out.writeText(state.position().source().name());
        out.writeOptional(state.query(), EnumeratorStateSerializer::writeQuery);
        out.writeOptional(state.unfinishedSnapshot(), StateWriter::writeLong);
        out.writeOptional(state.undelivered(), (to, first) -> {
            to.writeLong(first.version());
            to.writeOptional(first.since(), StateWriter::writeLong);
        });
        return out.getCopyOfBuffer();
    }

    @Override
    public EnumeratorState deserialize(int version, byte[] bytes) throws IOException {
        return StateReader.readAll("enumerator state", version, bytes, EnumeratorStateSerializer::read);
    }

    private static EnumeratorState read(StateReader in) throws IOException {
        VersionBinding snapshot = BindingFormat.read(in);
        TableIdentity identity = new TableIdentity(in.readLong(), in.readText());
        ScanPosition position = new ScanPosition(
                in.readLong(), in.readBoolean(), readProgress(in), in.readOptional(StateReader::readLong));
        List<PlannedSlice> planned = SliceFormat.readAll(in);
        List<DeltaSourceSplit> returned = in.readList(SplitSerializer::read);
        List<DeltaSourceSplit> unconfirmed = in.readList(SplitSerializer::read);
        long nextSplitId = in.readLong();
        OnChange onChange = in.readOptional(from -> OnChange.valueOf(from.readText()));
        Long impliedEnd = in.readOptional(StateReader::readLong);

        StoredQuery query = null;
        Undelivered undelivered = null;
        Long unfinishedSnapshot = position.isSnapshot() ? Long.valueOf(position.version()) : null;
        if (in.isAtLeast4()) {
            identity =
                    new TableIdentity(identity.version(), identity.tableId(), in.readOptional(StateReader::readLong));
            position = position.with(ChangeSource.valueOf(in.readText()));
            query = in.readOptional(EnumeratorStateSerializer::readQuery);
            unfinishedSnapshot = in.readOptional(StateReader::readLong);
            undelivered =
                    in.readOptional(from -> new Undelivered(from.readLong(), from.readOptional(StateReader::readLong)));
        } else if (onChange == OnChange.CHANGELOG) {
            // A job that wrote format 3 read change files where it could. A partly planned commit must be finished from
            // the same source.
            position = position.with(ChangeSource.CHANGE_FILES);
        }
        return new EnumeratorState(
                snapshot,
                identity,
                position,
                planned,
                returned,
                unconfirmed,
                nextSplitId,
                onChange,
                impliedEnd,
                query,
                unfinishedSnapshot,
                undelivered);
    }

    private static void writeQuery(StateWriter out, StoredQuery query) throws IOException {
        out.writeText(query.table());
        out.writeLong(query.filter().hash());
        out.writeText(query.filter().text());
        out.writeOptional(query.writerZone(), (to, zone) -> to.writeText(zone.getId()));
    }

    private static StoredQuery readQuery(StateReader in) throws IOException {
        return new StoredQuery(
                in.readText(),
                new FilterFingerprint(in.readLong(), in.readText()),
                in.readOptional(from -> ZoneId.of(from.readText())));
    }

    private static void writeProgress(StateWriter out, ListingProgress progress) throws IOException {
        if (progress instanceof ListingProgress.Replaying replaying) {
            out.writeByte('R');
            writeSegment(out, replaying.segment());
            writeCursor(out, replaying.position());
        } else if (progress instanceof ListingProgress.InCommit inCommit) {
            out.writeByte('C');
            out.writeLong(inCommit.actions());
        } else if (progress instanceof ListingProgress.ByEventTime byTime) {
            out.writeByte('T');
            out.writeOptional(byTime.segment(), EnumeratorStateSerializer::writeSegment);
            out.writeLong(byTime.time());
            out.writeLong(byTime.ordinal());
            out.writeLong(byTime.fingerprint());
        } else if (progress instanceof ListingProgress.Unreadable lost) {
            throw new IOException(lost.problem());
        } else {
            out.writeByte(progress instanceof ListingProgress.Finished ? 'F' : 'N');
        }
    }

    private static ListingProgress readProgress(StateReader in) throws IOException {
        return switch (in.readByte()) {
            case 'N' -> new ListingProgress.NotStarted();
            case 'R' -> new ListingProgress.Replaying(readSegment(in), readCursor(in));
            case 'C' -> new ListingProgress.InCommit(in.readLong());
            case 'T' ->
                new ListingProgress.ByEventTime(
                        in.readOptional(EnumeratorStateSerializer::readSegment),
                        in.readLong(),
                        in.readLong(),
                        in.readLong());
            case 'F' -> new ListingProgress.Finished();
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
        out.writeOptional(segment.replaced(), (to, replaced) -> {
            writeSegment(to, replaced.segment());
            writeCursor(to, replaced.position());
        });
    }

    private static void writeCursor(StateWriter out, ReplayPosition position) throws IOException {
        out.writeInt(position.file());
        out.writeLong(position.position());
        out.writeLong(position.fingerprint());
    }

    private static ReplayPosition readCursor(StateReader in) throws IOException {
        return new ReplayPosition(in.readInt(), in.readLong(), in.readLong());
    }

    private static LogSegment readSegment(StateReader in) throws IOException {
        LogSegment segment = new LogSegment(
                in.readLong(),
                in.readOptional(EnumeratorStateSerializer::readCheckpoint),
                in.readList(from -> new Compaction(from.readLong(), from.readLong())));
        return in.isAtLeast4()
                ? segment.replacing(in.readOptional(from -> new LogSegment.Replaced(
                        from.readNested(EnumeratorStateSerializer::readSegment), readCursor(from))))
                : segment;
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
