package io.flinkdelta.format.parquet.page;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * The bytes of one column chunk. They are fetched a window at a time, so memory does not grow with the size of a row
 * group.
 *
 * <p>This is an InputStream because Thrift parses page headers from one. Thrift wraps any {@link IOException}, which
 * would make a storage failure look like a damaged header. Storage failures are therefore thrown as
 * {@link UncheckedIOException}.
 */
final class ChunkInput extends InputStream {
    /** Early parquet-mr left the dictionary page's header out of a chunk's length (PARQUET-816). */
    private static final int UNCOUNTED_HEADER = 100;

    private static final ByteCursor EMPTY = new ByteCursor(new byte[0], 0, 0);

    private final ParquetFile file;
    private final PageBuffers.Buffer buffer;
    private int windowSize;
    private ByteCursor window = EMPTY;
    private long unfetchedStart;
    private long end;

    ChunkInput(ParquetFile file, PageBuffers.Buffer buffer) {
        this.file = file;
        this.buffer = buffer;
    }

    void moveTo(long start, long length, int windowSize) {
        if (start < 0 || length < 0 || length > file.footerStart() - start) {
            throw new FormatException("a column chunk lies outside the file");
        }
        this.windowSize = windowSize;
        buffer.dropIfLarge();
        end = Math.min(start + length + UNCOUNTED_HEADER, file.footerStart());
        ByteCursor fetched = file.fetched(start, end - start);
        window = fetched != null ? fetched : EMPTY;
        unfetchedStart = start + window.remaining();
    }

    /** The next bytes, which stay valid until the next call. */
    ByteCursor take(int length) {
        require(length);
        return window.slice(length);
    }

    /** Frees the last page if it was large. Such a page is fetched alone, so the window has nothing after it. */
    void dropLargePage() {
        if (buffer.isLarge() && window.remaining() == 0) {
            window = EMPTY;
            buffer.dropIfLarge();
        }
    }

    /** The offset in the file of the next byte. */
    long position() {
        return unfetchedStart - window.remaining();
    }

    /** Returns the number of remaining bytes, up to a limit. */
    int left(int most) {
        return (int) Math.min(most, end - position());
    }

    /** Moves forward without fetching the skipped bytes. */
    void skipTo(long position) {
        if (position < position() || position > end) {
            throw new FormatException("a page lies outside its column chunk");
        }
        window.take(Math.min(position - position(), window.remaining()));
        unfetchedStart = Math.max(unfetchedStart, position);
    }

    @Override
    public int read() {
        require(1);
        return window.data()[window.take(1)] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        require(length);
        System.arraycopy(window.data(), window.take(length), into, offset, length);
        return length;
    }

    private void require(int length) {
        if (length > window.remaining()) {
            fetch(length);
        }
    }

    private void fetch(int length) {
        int kept = window.remaining();
        long available = kept + (end - unfetchedStart);
        if (length > available) {
            throw new FormatException("a column chunk ends before its values do");
        }
        int size = (int) Math.min(available, Math.max(length, windowSize));
        dropLargePage();
        byte[] bytes = buffer.withRoomFor(size);
        System.arraycopy(window.data(), window.position(), bytes, 0, kept);
        try {
            int fetched = file.readSome(unfetchedStart, bytes, kept, length - kept, size - kept);
            unfetchedStart += fetched;
            window = new ByteCursor(bytes, 0, kept + fetched);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
