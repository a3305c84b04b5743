package io.flinkdelta.delta.scan.read;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.Limits;
import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.InputFile;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.WrongSizeException;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.actions.Z85;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.UUID;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Fetches the bytes of a deletion vector, from the log entry itself or from its file. */
final class DeletionVectorLoader {
    private static final int UUID_CHARS = 20;
    private static final int PLAUSIBLE_SIZE = 4 << 20;

    private DeletionVectorLoader() {}

    /** Returns null for an inline vector. */
    static @Nullable Location locate(DeltaTable table, DeletionVector vector) {
        String text = vector.pathOrInlineDv();
        return switch (vector.storageType()) {
            case "i" -> null;
            case "p" -> table.resolve(text);
            case "u" -> {
                int prefixLength = text.length() - UUID_CHARS;
                if (prefixLength < 0) {
                    throw new FormatException("its name is cut short");
                }
                ByteBuffer bits = Z85.decode(text.substring(prefixLength));
                UUID id = new UUID(bits.getLong(), bits.getLong());
                yield table.root().child(text.substring(0, prefixLength) + "/deletion_vector_" + id + ".bin");
            }
            default -> throw UnsupportedException.feature("its storage type '" + vector.storageType() + "' is unknown");
        };
    }

    static ByteBuffer inline(DeletionVector vector) {
        ByteBuffer bytes = Z85.decode(vector.pathOrInlineDv());
        if (vector.sizeInBytes() > bytes.limit()) {
            throw new FormatException("it is shorter than the log says");
        }
        return bytes.limit(vector.sizeInBytes());
    }

    /** Reads a vector from its file, where it is stored between its length and its CRC-32. */
    static ByteBuffer fetch(FileIO io, Location file, DeletionVector vector) throws IOException {
        long offset = Objects.requireNonNullElse(vector.offset(), 0);
        int size = vector.sizeInBytes();
        byte[] bytes;
        try (InputFile input = io.openRanges(file, Math.max(1, offset) + size + 2 * Integer.BYTES)) {
            if (offset == 0 && intAt(input, 0) != size) {
                offset = 1; // Without an offset, the vector follows the file's version byte.
            }
            // A large size is first compared with the file's, so that a wrong size in the log allocates nothing.
            if (size > PLAUSIBLE_SIZE && intAt(input, offset) != size) {
                throw wrongLength();
            }
            Limits.checkSize("it", size, Limits.PAGE_BYTES);
            Limits.checkHeap("it", size, 8);
            bytes = input.read(offset, size + 2 * Integer.BYTES);
        } catch (WrongSizeException e) {
            throw new FormatException("its file is cut short, or its length differs from the log's", e);
        }
        ByteBuffer stored = ByteBuffer.wrap(bytes);
        if (stored.getInt() != size) {
            throw wrongLength();
        }
        CRC32 checksum = new CRC32();
        checksum.update(bytes, Integer.BYTES, size);
        if (stored.getInt(Integer.BYTES + size) != (int) checksum.getValue()) {
            throw new FormatException("it does not match its checksum");
        }
        return stored.slice(Integer.BYTES, size);
    }

    private static FormatException wrongLength() {
        return new FormatException("its length differs from the log's");
    }

    private static int intAt(InputFile input, long offset) throws IOException {
        return ByteBuffer.wrap(input.read(offset, Integer.BYTES)).getInt();
    }
}
