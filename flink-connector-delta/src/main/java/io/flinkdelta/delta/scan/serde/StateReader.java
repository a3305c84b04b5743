package io.flinkdelta.delta.scan.serde;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.common.error.Limits;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads what {@link StateWriter} wrote. */
@Internal
public final class StateReader extends DataInputDeserializer {
    /** No release has written an earlier format. */
    private static final int OLDEST_VERSION = 3;

    public interface Part<T> {
        T read(StateReader in) throws IOException;
    }

    /** The format version that the bytes have. */
    private final int version;

    /** The bindings that have been read so far. Later ones refer to them by index. */
    final List<ColumnBinding> bindings = new ArrayList<>();

    private int depth;

    private StateReader(byte[] bytes, int version) {
        super(bytes);
        this.version = version;
    }

    /** Reads one whole value, of a format version from {@link #OLDEST_VERSION} to {@link StateWriter#VERSION}. */
    public static <T> T readAll(String what, int version, byte[] bytes, Part<T> part) throws IOException {
        if (version < OLDEST_VERSION || version > StateWriter.VERSION) {
            throw new IOException(("The Delta source's %s has format version %d, and this connector reads %d to %d."
                            + " Restore it with the connector that wrote it, or a later one.")
                    .formatted(what, version, OLDEST_VERSION, StateWriter.VERSION));
        }
        try {
            StateReader in = new StateReader(bytes, version);
            T value = part.read(in);
            if (in.available() > 0) {
                throw new IOException(in.available() + " bytes are left over");
            }
            return value;
        } catch (IOException | RuntimeException e) {
            throw new IOException("The Delta source's " + what + " is damaged. Restore from another checkpoint.", e);
        }
    }

    /** Whether the format has the parts that version 4 added. */
    public boolean isAtLeast4() {
        return version >= 4;
    }

    public byte[] readBlob() throws IOException {
        byte[] bytes = new byte[readSize()];
        readFully(bytes);
        return bytes;
    }

    public String readText() throws IOException {
        return new String(readBlob(), UTF_8);
    }

    public <T> List<T> readList(Part<T> part) throws IOException {
        int size = readSize();
        List<T> values = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            values.add(part.read(this));
        }
        return values;
    }

    public <T> @Nullable T readOptional(Part<T> part) throws IOException {
        return readBoolean() ? part.read(this) : null;
    }

    /** Reads a recursive part, and limits its depth. */
    public <T> T readNested(Part<T> part) throws IOException {
        if (++depth > Limits.PARQUET_DEPTH) {
            throw new IOException("It is nested deeper than any that is written");
        }
        T value = part.read(this);
        depth--;
        return value;
    }

    public int readSize() throws IOException {
        int size = readInt();
        if (size < 0 || size > available()) {
            throw new EOFException("A length of " + size + " reaches past the end");
        }
        return size;
    }
}
