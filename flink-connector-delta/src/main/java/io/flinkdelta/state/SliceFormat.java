package io.flinkdelta.state;

import io.flinkdelta.model.Constant;
import io.flinkdelta.model.DeletionVector;
import io.flinkdelta.split.Change;
import io.flinkdelta.split.DataFile;
import io.flinkdelta.split.Slice;
import java.io.IOException;

/** The stored form of a {@link Slice}. */
final class SliceFormat {

    private SliceFormat() {}

    static void write(StateWriter out, Slice slice) throws IOException {
        DataFile file = slice.file();
        out.writeText(file.path());
        out.writeLong(file.size());
        out.writeLong(file.modificationTime());
        out.writeList(file.partitionValues(), SliceFormat::writeConstant);
        out.writeOptional(file.deletionVector(), SliceFormat::writeDeletionVector);
        out.writeOptional(file.baseRowId(), StateWriter::writeLong);
        out.writeOptional(file.defaultRowCommitVersion(), StateWriter::writeLong);
        out.writeOptional(file.countedRows(), StateWriter::writeLong);
        out.writeText(file.change().name());
        out.writeOptional(file.within(), SliceFormat::writeDeletionVector);
        out.writeLong(file.earliest());
        out.writeLong(slice.start());
        out.writeLong(slice.end());
    }

    static Slice read(StateReader in) throws IOException {
        DataFile file = new DataFile(
                in.readText(),
                in.readLong(),
                in.readLong(),
                in.readList(SliceFormat::readConstant),
                in.readOptional(SliceFormat::readDeletionVector),
                in.readOptional(StateReader::readLong),
                in.readOptional(StateReader::readLong),
                in.readOptional(StateReader::readLong),
                Change.valueOf(in.readText()),
                in.readOptional(SliceFormat::readDeletionVector),
                in.readLong());
        return new Slice(file, in.readLong(), in.readLong());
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
