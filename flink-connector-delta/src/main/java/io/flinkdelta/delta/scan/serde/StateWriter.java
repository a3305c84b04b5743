package io.flinkdelta.delta.scan.serde;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.delta.scan.spec.ColumnBinding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/** Writes the building blocks of stored state. {@link StateReader} reads them back. */
@Internal
public final class StateWriter extends DataOutputSerializer {
    /** The format that is written. */
    public static final int VERSION = 4;

    public interface Part<T> {
        void write(StateWriter out, T value) throws IOException;
    }

    /** The bindings that have been written so far. Later ones refer to them by index. */
    final List<ColumnBinding> bindings = new ArrayList<>();

    public StateWriter() {
        super(256);
    }

    public void writeBlob(byte[] bytes) throws IOException {
        writeInt(bytes.length);
        write(bytes);
    }

    /** Writes text of any length. {@code writeUTF} stops at 64 KB, and an inline deletion vector can be longer. */
    public void writeText(String text) throws IOException {
        writeBlob(text.getBytes(UTF_8));
    }

    public <T> void writeList(Collection<T> values, Part<T> part) throws IOException {
        writeInt(values.size());
        for (T value : values) {
            part.write(this, value);
        }
    }

    public <T> void writeOptional(@Nullable T value, Part<T> part) throws IOException {
        writeBoolean(value != null);
        if (value != null) {
            part.write(this, value);
        }
    }
}
