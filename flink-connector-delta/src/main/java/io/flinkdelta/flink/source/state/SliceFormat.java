package io.flinkdelta.flink.source.state;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.ScanFile;
import java.io.IOException;

/** The stored form of a {@link FileSlice}. */
final class SliceFormat {

    private SliceFormat() {}

    static void write(StateWriter out, FileSlice slice) throws IOException {
        ScanFile file = slice.file();
        out.writeText(file.path());
        out.writeLong(file.size());
        out.writeLong(file.modificationTime());
        out.writeList(file.partitionValues(), SliceFormat::writeConstant);
        out.writeOptional(file.deletionVector(), SliceFormat::writeDeletionVector);
        out.writeOptional(file.baseRowId(), StateWriter::writeLong);
        out.writeOptional(file.defaultRowCommitVersion(), StateWriter::writeLong);
        out.writeOptional(file.countedRows(), StateWriter::writeLong);
        out.writeText(file.change().name());
        out.writeOptional(file.onlyRowsIn(), SliceFormat::writeDeletionVector);
        out.writeLong(file.minEventTime());
        out.writeLong(slice.start());
        out.writeLong(slice.end());
    }

    static FileSlice read(StateReader in) throws IOException {
        ScanFile file = new ScanFile(
                in.readText(),
                in.readLong(),
                in.readLong(),
                in.readList(SliceFormat::readConstant),
                in.readOptional(SliceFormat::readDeletionVector),
                in.readOptional(StateReader::readLong),
                in.readOptional(StateReader::readLong),
                in.readOptional(StateReader::readLong),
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
