package io.flinkdelta.storage;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.ByteBufferReadable;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** A file that is read by position. Threads that read at the same time each get a stream of their own. */
@Internal
public final class InputFile implements Closeable {
    private final Location location;
    private final long size;
    private final Deque<FSDataInputStream> idle = new ArrayDeque<>();
    private final AtomicLong bytesRead = new AtomicLong();
    private boolean isClosed;

    /** Opens nothing yet. Takes the file's size, or where the last read of it will end. That spares asking the storage. */
    public InputFile(Location location, long size) {
        this.location = location;
        this.size = size;
    }

    /**
     * Reads exactly {@code length} bytes. An object store is asked for just those, in one request.
     *
     * @throws WrongSizeException if the file ends before them
     */
    public byte[] read(long from, int length) throws IOException {
        return location.request(() -> fill(from, new byte[length], 0, length));
    }

    /** The same, into an array. */
    public void read(long from, byte[] into, int offset, int length) throws IOException {
        if (location.isLocal()) {
            location.request(() -> fill(from, into, offset, length));
        } else {
            System.arraycopy(read(from, length), 0, into, offset, length);
        }
    }

    private byte[] fill(long from, byte[] into, int offset, int length) throws IOException {
        FSDataInputStream stream = takeIdle();
        try {
            stream = stream != null ? stream : location.calls().openForRanges(size);
            if (transfer(stream, from, into, offset, length) < length) {
                throw new EOFException();
            }
            bytesRead.addAndGet(length);
            putBack(stream);
            return into;
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(stream);
            throw location.calls().diagnose(e, from + length, Long.MAX_VALUE);
        }
    }

    private int transfer(FSDataInputStream stream, long from, byte[] into, int offset, int length) throws IOException {
        // A seek on Hadoop's streams reads up to a megabyte that it passes, and then asks for the rest of the file.
        if (!location.isLocal() && stream instanceof ByteBufferReadable ranges) {
            int done = 0;
            for (int count = 1; done < length && count > 0; done += Math.max(0, count)) {
                // A slice, because Flink ignores a buffer's position.
                count = ranges.read(
                        from + done,
                        ByteBuffer.wrap(into, offset + done, length - done).slice());
            }
            return done;
        }
        stream.seek(from);
        return stream.readNBytes(into, offset, length);
    }

    private synchronized @Nullable FSDataInputStream takeIdle() throws IOException {
        if (isClosed) {
            throw new ClosedChannelException();
        }
        return idle.poll();
    }

    private synchronized void putBack(FSDataInputStream stream) {
        idle.push(stream);
        if (isClosed) {
            close();
        }
    }

    public long bytesRead() {
        return bytesRead.get();
    }

    /** A stream that is being read is closed when that read ends. */
    @Override
    public synchronized void close() {
        isClosed = true;
        IOUtils.closeAllQuietly(idle);
        idle.clear();
    }
}
