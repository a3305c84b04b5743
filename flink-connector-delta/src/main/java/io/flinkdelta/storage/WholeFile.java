package io.flinkdelta.storage;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A file from start to end. After a failure it goes on where it was. Owned by one thread.
 *
 * <p>A stream that ends early looks like a shorter file, and half a commit is a valid one. So the size is checked.
 */
final class WholeFile extends InputStream {

    private static final int PIECE = 256 << 10;

    private final RequestRunner requests;
    private final FlinkFile file;
    private final long size;
    private Piece piece = new Piece(new byte[0], 0, new AtomicReference<>(), false);
    private int taken;
    private long fetched;

    /** @param rest the open stream after it, until a request takes that over */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Piece(byte[] bytes, int length, AtomicReference<@Nullable FSDataInputStream> rest, boolean isLast)
            implements AutoCloseable {
        @Override
        public void close() {
            IOUtils.closeQuietly(rest.getAndSet(null));
        }
    }

    /** Fails if there is no such file. */
    WholeFile(RequestRunner requests, FlinkFile file, long size) throws IOException {
        this.requests = requests;
        this.file = file;
        this.size = size;
        advance();
    }

    private void advance() throws IOException {
        Piece last = piece;
        long from = fetched;
        piece = requests.run(file.location(), () -> fetch(last.rest().getAndSet(null), from));
        fetched += piece.length();
        taken = 0;
    }

    private Piece fetch(@Nullable FSDataInputStream open, long from) throws IOException {
        FSDataInputStream stream = open;
        try {
            if (stream == null) {
                stream = file.open();
                if (from > 0) {
                    stream.seek(from);
                }
            }
            // One byte more than is left shows a file that has grown.
            byte[] bytes = new byte[(int) (size == FileIO.UNKNOWN_SIZE ? PIECE / 8 : Math.min(PIECE, size - from + 1))];
            int length = stream.readNBytes(bytes, 0, bytes.length);
            boolean isLast = length < bytes.length;
            if (size != FileIO.UNKNOWN_SIZE && (isLast ? from + length != size : from + length > size)) {
                throw new EOFException();
            }
            Piece next = new Piece(bytes, length, new AtomicReference<>(isLast ? null : stream), isLast);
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
        return hasMore() ? piece.bytes()[taken++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && !hasMore()) {
            return -1;
        }
        int count = Math.min(length, piece.length() - taken);
        System.arraycopy(piece.bytes(), taken, into, offset, count);
        taken += count;
        return count;
    }

    private boolean hasMore() throws IOException {
        if (taken == piece.length() && !piece.isLast()) {
            advance();
        }
        return taken < piece.length();
    }

    @Override
    public void close() {
        piece.close();
    }
}
