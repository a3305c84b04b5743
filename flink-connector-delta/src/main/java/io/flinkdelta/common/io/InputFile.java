package io.flinkdelta.common.io;

import java.io.Closeable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** A file that is read by byte range. Several threads may read it at once, as a {@link Prefetcher} does. */
@Internal
public interface InputFile extends Closeable {
    /**
     * Reads exactly {@code length} bytes, in one request to an object store.
     *
     * @throws WrongSizeException if the file ends before the range does
     */
    byte[] read(long from, int length) throws IOException;

    /** Reads exactly {@code length} bytes into an existing array. */
    void read(long from, byte[] into, int offset, int length) throws IOException;

    /** The number of bytes that have been fetched so far. */
    long bytesRead();

    /** Does not wait for running reads. Each releases its connection when it ends. */
    @Override
    void close();
}
