package io.flinkdelta.flink.filesystem;

import io.flinkdelta.common.io.InputFile;
import io.flinkdelta.common.io.RequestRunner;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.core.fs.ByteBufferReadable;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads byte ranges through Flink's streams. Threads that read at the same time each get their own stream. */
final class FlinkInputFile implements InputFile {
    private final RequestRunner requests;
    private final FlinkFile file;
    private final long size;
    private final Deque<FSDataInputStream> idle = new ArrayDeque<>();
    private final AtomicLong bytesRead = new AtomicLong();
    private boolean isClosed;

    FlinkInputFile(RequestRunner requests, FlinkFile file, long size) {
        this.requests = requests;
        this.file = file;
        this.size = size;
    }

    @Override
    public byte[] read(long from, int length) throws IOException {
        return requests.run(file.location(), () -> fill(from, new byte[length], 0, length));
    }

    @Override
    public void read(long from, byte[] into, int offset, int length) throws IOException {
        if (file.location().isLocal()) {
            requests.run(file.location(), () -> fill(from, into, offset, length));
        } else {
            // A remote request can outlive its timeout, so it must not write to the caller's array.
            System.arraycopy(read(from, length), 0, into, offset, length);
        }
    }

    private byte[] fill(long from, byte[] into, int offset, int length) throws IOException {
        FSDataInputStream stream = takeIdle();
        try {
            stream = stream != null ? stream : file.openForRanges(size);
            if (transfer(stream, from, into, offset, length) < length) {
                throw new EOFException();
            }
            bytesRead.addAndGet(length);
            if (file.location().isLocal() || stream instanceof ByteBufferReadable) {
                putBack(stream);
            } else {
                // Such a stream has asked for the rest of the file. While idle, it would hold a connection of a small
                // pool.
                IOUtils.closeQuietly(stream);
            }
            return into;
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(stream);
            throw file.diagnose(e, from + length, Long.MAX_VALUE);
        }
    }

    private int transfer(FSDataInputStream stream, long from, byte[] into, int offset, int length) throws IOException {
        // A seek on Hadoop's streams reads up to a megabyte of the skipped bytes, and then requests the rest of the
        // file.
        if (!file.location().isLocal() && stream instanceof ByteBufferReadable ranges) {
            int done = 0;
            for (int count = 1; done < length && count > 0; done += Math.max(0, count)) {
                // The buffer is sliced because Flink ignores a buffer's position.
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

    @Override
    public long bytesRead() {
        return bytesRead.get();
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        IOUtils.closeAllQuietly(idle);
        idle.clear();
    }
}
