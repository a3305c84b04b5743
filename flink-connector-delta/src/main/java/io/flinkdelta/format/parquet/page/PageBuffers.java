package io.flinkdelta.format.parquet.page;

import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.error.Limits;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import io.flinkdelta.format.parquet.encoding.PageDecompressor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.annotation.Internal;

/**
 * The buffers and decompressors for the pages of one file. They can be handed on to the next file. Owned by one thread.
 */
@Internal
public final class PageBuffers implements AutoCloseable {
    /** A larger buffer, from an unusually large page, is not handed on. */
    private static final int MAX_KEPT_BYTES = 2 << 20;

    private static final byte[] NONE = new byte[0];

    /** A page above this size is held only as long as it is needed, and is never copied whole. */
    private static final long LARGE_PAGE = Runtime.getRuntime().maxMemory() / 16;

    /**
     * The bytes of the large pages of all readers. A few readers with such pages would otherwise exhaust the heap
     * together.
     */
    private static final AtomicLong LARGE_BYTES = new AtomicLong();

    private static final long MAX_LARGE_BYTES = Runtime.getRuntime().maxMemory() / 3 * 2;

    private final List<Buffer> buffers = new ArrayList<>();
    private PageDecompressor codecs = new PageDecompressor();

    /** The bytes that have been reserved for the current file. */
    private long taken;

    /** Accounts for the heap of one buffer or dictionary, whose size the file controls. */
    public final class Reservation {
        private final String subject;
        private long bytes;

        private Reservation(String subject) {
            this.subject = subject;
        }

        /** Call it before allocating. */
        public void growTo(long needed) {
            if (needed > bytes) {
                Limits.checkHeap(subject, needed, 8);
                taken += needed - bytes;
                bytes = needed;
                Limits.checkHeap("a page of each of its columns", taken, 2);
            }
        }
    }

    /** A reusable byte array that grows as needed. */
    final class Buffer {
        private final Reservation share = new Reservation("a page");
        private byte[] bytes = NONE;
        private int largeBytes;

        /**
         * Returns an array with room for {@code size} bytes and a cursor's padding. The old contents are lost if it has
         * to grow.
         */
        byte[] withRoomFor(int size) {
            if (isLarge() || bytes.length - ByteCursor.PADDING < size) {
                Limits.checkSize("a page", size, Limits.PAGE_BYTES);
                dropIfLarge();
                bytes = PageBuffers.isLarge(size) ? allocateLarge(size) : allocate(size);
            }
            return bytes;
        }

        private byte[] allocate(int size) {
            share.growTo(size);
            // The pages of a column have similar sizes, so a little slack avoids growing for each page.
            return new byte[size + size / 8 + ByteCursor.PADDING];
        }

        private byte[] allocateLarge(int size) {
            Limits.checkHeap("a page", size, 3);
            largeBytes = size;
            long total = LARGE_BYTES.addAndGet(size);
            if (total > MAX_LARGE_BYTES) {
                throw new LimitException(
                        "a page of %d MiB would bring the large pages of all readers to %d MiB, which is more than 2/3 of the heap"
                                .formatted(size >> 20, total >> 20));
            }
            return new byte[size + ByteCursor.PADDING];
        }

        /** A large array is never written again, so values may point into it. */
        boolean isLarge() {
            return largeBytes > 0;
        }

        void dropIfLarge() {
            if (isLarge()) {
                LARGE_BYTES.addAndGet(-largeBytes);
                largeBytes = 0;
                bytes = NONE;
            }
        }
    }

    /** The subject names the allocation in errors, such as "a dictionary". */
    public Reservation newReservation(String subject) {
        return new Reservation(subject);
    }

    static boolean isLarge(int pageBytes) {
        return pageBytes > LARGE_PAGE;
    }

    Buffer newBuffer() {
        Buffer buffer = new Buffer();
        buffers.add(buffer);
        return buffer;
    }

    PageDecompressor codecs() {
        return codecs;
    }

    /** Frees the large pages. The other buffers can still be handed on. */
    @Override
    public void close() {
        buffers.forEach(Buffer::dropIfLarge);
    }

    /**
     * Swaps the buffers, so that no buffer ever has two owners. The files of a table are similar, so the sizes usually
     * fit.
     */
    public void swapWith(PageBuffers other) {
        for (int i = 0; i < buffers.size(); i++) {
            Buffer theirs = i < other.buffers.size() ? other.buffers.get(i) : other.newBuffer();
            byte[] ours = buffers.get(i).bytes;
            buffers.get(i).bytes = theirs.bytes;
            theirs.bytes = ours.length <= MAX_KEPT_BYTES ? ours : NONE;
        }
        PageDecompressor ours = codecs;
        codecs = other.codecs;
        other.codecs = ours;
    }
}
