package io.flinkdelta.storage;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FSDataInputStream;

/** An open file that is read by position. Owned by one thread. */
@Internal
public final class InputFile implements Closeable {
    private final FSDataInputStream stream;
    private long position;
    private long bytesRead;

    public InputFile(Location location) throws IOException {
        stream = location.openSeekable();
    }

    /**
     * Reads exactly {@code length} bytes.
     *
     * @throws EOFException if the file ends before them
     */
    public void read(long from, byte[] into, int offset, int length) throws IOException {
        if (from != position) {
            stream.seek(from);
            position = from;
        }
        int read = stream.readNBytes(into, offset, length);
        position += read;
        bytesRead += read;
        if (read < length) {
            throw new EOFException("the file ends before byte " + (from + length));
        }
    }

    public long bytesRead() {
        return bytesRead;
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
