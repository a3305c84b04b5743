package io.flinkdelta.flink.filesystem;

import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.RequestRunner;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file from start to end, and resumes at its position after a failure. Owned by one thread.
 *
 * <p>A stream that ends early looks like a shorter file, and half of a commit can still be valid JSON. The stream
 * therefore checks the file's size.
 */
final class ResumingInputStream extends InputStream {

    private static final int CHUNK_SIZE = 256 << 10;

    private final RequestRunner requests;
    private final FlinkFile file;
    private final long size;
    private Chunk chunk = new Chunk(new byte[0], 0, new AtomicReference<>(), false);
    private int taken;
    private long fetched;

    /**
     * The bytes of one request.
     *
     * @param rest the open stream after these bytes, until the next request takes it over
     */
    @SuppressWarnings("ArrayRecordComponent") // Chunks are never compared.
    private record Chunk(byte[] bytes, int length, AtomicReference<@Nullable FSDataInputStream> rest, boolean isLast)
            implements AutoCloseable {
        @Override
        public void close() {
            IOUtils.closeQuietly(rest.getAndSet(null));
        }
    }

    /** Fails if there is no such file. */
    ResumingInputStream(RequestRunner requests, FlinkFile file, long size) throws IOException {
        this.requests = requests;
        this.file = file;
        this.size = size;
        advance();
    }

    private void advance() throws IOException {
        Chunk last = chunk;
        long from = fetched;
        chunk = requests.run(file.location(), () -> fetch(last.rest().getAndSet(null), from));
        fetched += chunk.length();
        taken = 0;
    }

    private Chunk fetch(@Nullable FSDataInputStream open, long from) throws IOException {
        FSDataInputStream stream = open;
        try {
            if (stream == null) {
                stream = file.open();
                if (from > 0) {
                    stream.seek(from);
                }
            }
            // Asking for one byte more than should remain reveals a file that has grown.
            byte[] bytes = new byte
                    [(int) (size == FileIO.UNKNOWN_SIZE ? CHUNK_SIZE / 8 : Math.min(CHUNK_SIZE, size - from + 1))];
            int length = stream.readNBytes(bytes, 0, bytes.length);
            boolean isLast = length < bytes.length;
            if (size != FileIO.UNKNOWN_SIZE && (isLast ? from + length != size : from + length > size)) {
                throw new EOFException();
            }
            Chunk next = new Chunk(bytes, length, new AtomicReference<>(isLast ? null : stream), isLast);
            stream = isLast ? stream : null;
            return next;
        } catch (IOException e) {
            throw file.diagnose(e, Math.max(0, size), size == FileIO.UNKNOWN_SIZE ? Long.MAX_VALUE : size);
        } finally {
            IOUtils.closeQuietly(stream);
        }
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? chunk.bytes()[taken++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && !hasMore()) {
            return -1;
        }
        int count = Math.min(length, chunk.length() - taken);
        System.arraycopy(chunk.bytes(), taken, into, offset, count);
        taken += count;
        return count;
    }

    private boolean hasMore() throws IOException {
        if (taken == chunk.length() && !chunk.isLast()) {
            advance();
        }
        return taken < chunk.length();
    }

    @Override
    public void close() {
        chunk.close();
    }
}
