package io.flinkdelta.flink.source.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.delta.scan.spec.ColumnBinding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/** Writes the building blocks of stored state. {@link StateReader} reads them back. */
final class StateWriter extends DataOutputSerializer {

    interface Part<T> {
        void write(StateWriter out, T value) throws IOException;
    }

    /** The bindings that have been written so far. Later ones refer to them by index. */
    final List<ColumnBinding> bindings = new ArrayList<>();

    StateWriter() {
        super(256);
    }

    void writeBlob(byte[] bytes) throws IOException {
        writeInt(bytes.length);
        write(bytes);
    }

    /** Writes text of any length. {@code writeUTF} stops at 64 KB, and an inline deletion vector can be longer. */
    void writeText(String text) throws IOException {
        writeBlob(text.getBytes(UTF_8));
    }

    <T> void writeList(Collection<T> values, Part<T> part) throws IOException {
        writeInt(values.size());
        for (T value : values) {
            part.write(this, value);
        }
    }

    <T> void writeOptional(@Nullable T value, Part<T> part) throws IOException {
        writeBoolean(value != null);
        if (value != null) {
            part.write(this, value);
        }
    }
}
