package io.flinkdelta.delta.scan.serde;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.FileSummary;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The stored form of a {@link FileSlice}. */
@Internal
public final class SliceFormat {
    private SliceFormat() {}

    /** Writes a slice's version only if it differs from the previous slice's. */
    public static void writeAll(StateWriter out, List<PlannedSlice> files) throws IOException {
        out.writeInt(files.size());
        VersionBinding previous = null;
        for (PlannedSlice file : files) {
            out.writeOptional(file.version().equals(previous) ? null : file.version(), BindingFormat::write);
            write(out, file.slice());
            previous = file.version();
        }
    }

    public static List<PlannedSlice> readAll(StateReader in) throws IOException {
        List<PlannedSlice> files = new ArrayList<>();
        for (int left = in.readSize(); left > 0; left--) {
            VersionBinding version = in.readOptional(BindingFormat::read);
            files.add(new PlannedSlice(
                    version != null ? version : files.get(files.size() - 1).version(), read(in)));
        }
        return files;
    }

    public static void write(StateWriter out, FileSlice slice) throws IOException {
        ScanFile file = slice.file();
        out.writeText(file.path());
        out.writeLong(file.size());
        out.writeLong(file.modificationTime());
        out.writeList(file.partitionValues(), SliceFormat::writeConstant);
        out.writeOptional(file.deletionVector(), SliceFormat::writeDeletionVector);
        out.writeOptional(file.baseRowId(), StateWriter::writeLong);
        out.writeOptional(file.defaultRowCommitVersion(), StateWriter::writeLong);
        out.writeOptional(file.summary(), (to, summary) -> {
            to.writeLong(summary.rows());
            to.writeList(summary.values(), SliceFormat::writeConstant);
        });
        out.writeText(file.change().name());
        out.writeOptional(file.onlyRowsIn(), SliceFormat::writeDeletionVector);
        out.writeLong(file.minEventTime());
        out.writeLong(slice.start());
        out.writeLong(slice.end());
    }

    public static FileSlice read(StateReader in) throws IOException {
        ScanFile file = new ScanFile(
                in.readText(),
                in.readLong(),
                in.readLong(),
                in.readList(SliceFormat::readConstant),
                in.readOptional(SliceFormat::readDeletionVector),
                in.readOptional(StateReader::readLong),
                in.readOptional(StateReader::readLong),
                in.readOptional(from -> new FileSummary(
                        from.readLong(), from.isAtLeast4() ? from.readList(SliceFormat::readConstant) : List.of())),
                FileChange.valueOf(in.readText()),
                in.readOptional(SliceFormat::readDeletionVector),
                in.readLong());
        return new FileSlice(file, in.readLong(), in.readLong());
    }

    private static void writeConstant(StateWriter out, Constant constant) throws IOException {
        if (constant instanceof Constant.OfInt number) {
            out.writeByte('I');
            out.writeInt(number.value());
        } else if (constant instanceof Constant.OfLong number) {
            out.writeByte('L');
            out.writeLong(number.value());
        } else if (constant instanceof Constant.OfBytes bytes) {
            out.writeByte('B');
            out.writeBlob(bytes.value());
        } else {
            out.writeByte('N');
        }
    }

    private static Constant readConstant(StateReader in) throws IOException {
        return switch (in.readByte()) {
            case 'I' -> new Constant.OfInt(in.readInt());
            case 'L' -> new Constant.OfLong(in.readLong());
            case 'B' -> new Constant.OfBytes(in.readBlob());
            case 'N' -> Constant.NULL;
            default -> throw new IOException("A constant of an unknown kind");
        };
    }

    private static void writeDeletionVector(StateWriter out, DeletionVector vector) throws IOException {
        out.writeText(vector.storageType());
        out.writeText(vector.pathOrInlineDv());
        out.writeOptional(vector.offset(), StateWriter::writeInt);
        out.writeInt(vector.sizeInBytes());
        out.writeLong(vector.cardinality());
    }

    private static DeletionVector readDeletionVector(StateReader in) throws IOException {
        return new DeletionVector(
                in.readText(), in.readText(), in.readOptional(StateReader::readInt), in.readInt(), in.readLong());
    }
}
