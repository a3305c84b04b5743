package io.flinkdelta.format.parquet.metadata;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.error.Limits;
import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.InputFile;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.common.io.ReadAhead;
import io.flinkdelta.common.io.WrongSizeException;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TBase;

/** An open file and its footer. Owned by one thread. */
@Internal
public final class ParquetFile implements Closeable {
    /** A file up to this size is fetched whole: one request costs less than several. */
    private static final int SMALL_FILE = 256 * 1024;

    /** This much of a larger file's end is fetched first, which usually includes the footer. */
    private static final int FOOTER_GUESS = 64 * 1024;

    /**
     * The limit for fetching a remote file whole. For a larger remote file, the footer guess grows with the file's
     * size, as footers do.
     */
    private static final int SMALL_REMOTE_FILE = 1 << 20;

    private static final int MAX_FOOTER_GUESS = 4 << 20;

    private static final int TRAILER = 8;

    /** Roughly how much heap a parsed footer takes for each of its bytes. */
    private static final int PARSED_BYTES_PER_BYTE = 8;

    /** The indexes of a file lie together, so one request fetches several. */
    private static final int INDEX_WINDOW = 128 * 1024;

    private static final int MAX_INDEX_LENGTH = 32 << 20;

    private final InputFile input;
    private final boolean isRemote;
    private final long size;
    private final byte[] tail;
    private final long tailStart;
    private final long footerStart;
    private final FileMetaData footer;
    private final long footerChecksum;

    private byte[] indexes = new byte[0];
    private long indexesStart;

    /** The read-ahead of the current row group. It is null for a local file. */
    private @Nullable ReadAhead ahead;

    private ParquetFile(InputFile input, long size, boolean isRemote) throws IOException {
        this.isRemote = isRemote;
        this.input = input;
        this.size = size;
        if (size < TRAILER + 4) {
            throw new FormatException("it is too short to be a Parquet file");
        }
        int tailLength = tailLength(size, isRemote);
        tailStart = size - tailLength;
        tail = new byte[tailLength + ByteCursor.PADDING];
        input.read(tailStart, tail, 0, tailLength);

        int footerLength = footerLength(tailLength - TRAILER);
        footerStart = size - TRAILER - footerLength;
        byte[] bytes = new byte[footerLength];
        read(footerStart, bytes, 0, footerLength);
        footer = ThriftParser.read(new FileMetaData(), new ByteArrayInputStream(bytes), footerLength, "its footer");
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        footerChecksum = checksum.getValue();
    }

    /** Returns how many bytes are fetched to open a file. */
    public static int tailLength(long size, boolean isRemote) {
        if (size <= (isRemote ? SMALL_REMOTE_FILE : SMALL_FILE)) {
            return (int) size;
        }
        return isRemote ? (int) Math.max(SMALL_FILE, Math.min(size / 256, MAX_FOOTER_GUESS)) : FOOTER_GUESS;
    }

    /** Opens a file that must have this size. Knowing the size saves a request. */
    public static ParquetFile open(FileIO io, Location location, long size) throws IOException {
        return open(io, location, size, false);
    }

    /**
     * Opens a file that probably has this size. Some writers log a wrong size, which shows when no footer ends there.
     */
    public static ParquetFile openWithLoggedSize(FileIO io, Location location, long loggedSize) throws IOException {
        return open(io, location, loggedSize, true);
    }

    private static ParquetFile open(FileIO io, Location location, long loggedSize, boolean allowsOtherSize)
            throws IOException {
        long actual;
        try {
            return openAs(io, location, loggedSize);
        } catch (FormatException | LimitException | WrongSizeException e) {
            actual = actualSize(io, location);
            if (actual == loggedSize) {
                throw e;
            } else if (!allowsOtherSize) {
                throw wrongSize(actual, loggedSize, e);
            }
        }
        try {
            return openAs(io, location, actual);
        } catch (UnsupportedException e) {
            throw e;
        } catch (FormatException e) {
            throw wrongSize(actual, loggedSize, e);
        }
    }

    private static ParquetFile openAs(FileIO io, Location location, long size) throws IOException {
        InputFile input = io.openRanges(location, size);
        try {
            return new ParquetFile(input, size, !location.isLocal());
        } catch (IOException | RuntimeException e) {
            input.close();
            throw e;
        }
    }

    private static long actualSize(FileIO io, Location location) throws IOException {
        FileInfo actual = io.status(location);
        if (actual == null) {
            throw new FileNotFoundException(location.toString());
        }
        return actual.size();
    }

    /**
     * A truncated or overwritten file can fail in many ways, so the error reports the wrong size as the likely cause.
     */
    private static FormatException wrongSize(long actual, long logged, Exception damage) {
        return new FormatException("it has %d bytes where the log says %d".formatted(actual, logged), damage);
    }

    private int footerLength(int trailer) {
        String magic = new String(tail, trailer + 4, 4, US_ASCII);
        if (magic.equals("PARE")) {
            throw UnsupportedException.feature("it is encrypted, which is not supported");
        }
        if (!magic.equals("PAR1")) {
            throw new FormatException("it does not end as a Parquet file does");
        }
        int length = ByteCursor.intAt(tail, trailer);
        if (length <= 0 || length > size - TRAILER - 4) {
            throw new FormatException("its footer claims a length of " + length + " bytes");
        }
        Limits.checkSize("its footer", length, Limits.FOOTER_BYTES);
        Limits.checkHeap("its footer", (long) length * PARSED_BYTES_PER_BYTE, 2);
        return length;
    }

    public FileMetaData footer() {
        return footer;
    }

    /** Returns the metadata of one column chunk. */
    public static ColumnMetaData chunk(RowGroup group, int column) {
        ColumnChunk chunk = group.getColumns().get(column);
        if (chunk.isSetCrypto_metadata()) {
            throw UnsupportedException.feature("it has an encrypted column, which is not supported");
        } else if (!chunk.isSetMeta_data()) {
            throw new FormatException("a column chunk has no metadata");
        }
        return chunk.getMeta_data();
    }

    /**
     * Returns where a chunk's first page begins. Some writers put 0 as the offset of a dictionary that they did not
     * write.
     */
    public static long firstPageOffset(ColumnMetaData chunk) {
        long dictionary = chunk.getDictionary_page_offset();
        long data = chunk.getData_page_offset();
        return dictionary > 0 && dictionary < data ? dictionary : data;
    }

    /**
     * Parses an index or a bloom filter header. Returns null if it is absent or damaged, since it only speeds up
     * reading. The length may be an upper bound.
     */
    public <T extends TBase<?, ?>> @Nullable T readIndex(long offset, int length, T structure) {
        return parseIndex(indexBytes(offset, length), structure);
    }

    public static <T extends TBase<?, ?>> @Nullable T parseIndex(ByteArrayInputStream bytes, T structure) {
        try {
            return ThriftParser.read(structure, bytes, bytes.available(), "an index");
        } catch (FormatException damaged) {
            return null;
        }
    }

    /**
     * Returns the part of a range that lies in the file, or no bytes if the range is implausible for an index.
     *
     * @throws UncheckedIOException if the storage fails
     */
    public ByteArrayInputStream indexBytes(long offset, int length) {
        if (offset <= 0 || offset >= size || length <= 0 || length > MAX_INDEX_LENGTH) {
            return new ByteArrayInputStream(indexes, 0, 0);
        }
        int available = (int) Math.min(length, size - offset);
        if (offset < indexesStart || offset + available > indexesStart + indexes.length) {
            byte[] window = new byte[(int) Math.min(Math.max(length, INDEX_WINDOW), size - offset)];
            try {
                read(offset, window, 0, window.length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            indexes = window;
            indexesStart = offset;
        }
        return new ByteArrayInputStream(indexes, (int) (offset - indexesStart), available);
    }

    public long size() {
        return size;
    }

    /** Where the pages end. */
    public long footerStart() {
        return footerStart;
    }

    /** Distinguishes this file from another that was written to the same path. */
    public long fingerprint() {
        return size << Integer.SIZE | footerChecksum;
    }

    /** Returns the range if it was fetched together with the footer, and otherwise null. */
    public @Nullable ByteCursor fetched(long from, long length) {
        return from < tailStart ? null : new ByteCursor(tail, (int) (from - tailStart), (int) length);
    }

    void read(long from, byte[] into, int offset, int length) throws IOException {
        int beforeTail = (int) Math.max(0, Math.min(length, tailStart - from));
        if (beforeTail > 0) {
            input.read(from, into, offset, beforeTail);
        }
        if (beforeTail < length) {
            int inTail = (int) (from + beforeTail - tailStart);
            System.arraycopy(tail, inTail, into, offset + beforeTail, length - beforeTail);
        }
    }

    /**
     * Reads between {@code least} and {@code most} bytes of pages, and returns how many. It reads more than the least
     * only if that needs no further wait.
     */
    public int readSome(long from, byte[] into, int offset, int least, int most) throws IOException {
        int done = 0;
        while (done < least) {
            int copied = ahead == null ? 0 : ahead.copy(from + done, into, offset + done, most - done);
            if (copied == 0) {
                read(from + done, into, offset + done, most - done);
                return most;
            }
            done += copied;
        }
        return done;
    }

    public boolean isRemote() {
        return isRemote;
    }

    /**
     * Returns the part of a range that was not fetched with the footer. The result is empty if there is no such part,
     * or the range is invalid.
     */
    public Stream<ReadAhead.ByteRange> unfetched(long start, long end) {
        return start < 0 || start >= Math.min(end, tailStart)
                ? Stream.empty()
                : Stream.of(new ReadAhead.ByteRange(start, Math.min(end, tailStart)));
    }

    public ReadAhead newReadAhead(List<ReadAhead.ColumnRanges> columns, Prefetcher prefetcher) {
        return new ReadAhead(input, prefetcher, columns);
    }

    /** Reads pages through this read-ahead from now on, and discards the previous one. */
    public void startReadAhead(ReadAhead plan) {
        if (ahead != null) {
            ahead.discard();
        }
        ahead = plan;
        plan.start();
    }

    public long bytesRead() {
        return input.bytesRead();
    }

    @Override
    public void close() throws IOException {
        if (ahead != null) {
            ahead.discard();
        }
        input.close();
    }
}
