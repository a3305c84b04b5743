package io.flinkdelta.common.spill;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.IOUtils;

/**
 * A temporary file in {@code java.io.tmpdir}. It has no name once it is open, so a process that is killed leaves
 * nothing behind. Owned by one thread at a time.
 */
@Internal
public final class SpillFile implements Closeable {
    /** The JDK copies each transfer through direct memory of its size, and Flink allows little of that. */
    private static final int MAX_TRANSFER = 256 << 10;

    private final String purpose;
    private final FileChannel channel;
    private long size;

    /** The purpose names the contents in errors, such as "the rows of a lookup". */
    public SpillFile(String purpose) throws IOException {
        this.purpose = purpose;
        try {
            channel = FileChannel.open(
                    Files.createTempFile("flink-delta-", ".spill"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw explain(e);
        }
    }

    public long size() {
        return size;
    }

    /** Appends the remaining bytes of the buffer. */
    public void append(ByteBuffer bytes) throws IOException {
        try {
            for (int next = bytes.position(); next < bytes.limit(); ) {
                int written = channel.write(bytes.slice(next, Math.min(MAX_TRANSFER, bytes.limit() - next)), size);
                next += written;
                size += written;
            }
        } catch (IOException e) {
            throw explain(e);
        }
    }

    public ByteBuffer read(long from, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        for (int done = 0; done < length; ) {
            int count = channel.read(bytes.slice(done, Math.min(MAX_TRANSFER, length - done)), from + done);
            if (count < 0) {
                throw explain(new EOFException());
            }
            done += count;
        }
        return bytes;
    }

    /** Appends zeros, and maps them into memory. The buffer must not be used after {@link #close}. */
    public ByteBuffer appendMapped(int length) throws IOException {
        long start = size;
        // Writing the zeros reserves the space. A full disk would otherwise show as a crash at some later access.
        byte[] zeros = new byte[MAX_TRANSFER];
        while (size < start + length) {
            append(ByteBuffer.wrap(zeros, 0, (int) Math.min(zeros.length, start + length - size)));
        }
        return channel.map(FileChannel.MapMode.READ_WRITE, start, length);
    }

    private IOException explain(IOException failure) {
        return new IOException(
                "Cannot keep %s in a temporary file in %s: %s. Make room there, or set java.io.tmpdir to a larger disk."
                        .formatted(purpose, System.getProperty("java.io.tmpdir"), failure),
                failure);
    }

    /** Truncates the file first, because a mapping would keep its space until a garbage collection. */
    @Override
    public void close() {
        IOUtils.closeAllQuietly(() -> channel.truncate(0), channel);
    }
}
