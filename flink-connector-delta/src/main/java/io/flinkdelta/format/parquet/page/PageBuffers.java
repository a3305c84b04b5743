package io.flinkdelta.format.parquet.page;

import io.flinkdelta.common.error.Limits;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import io.flinkdelta.format.parquet.encoding.PageDecompressor;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The arrays and codecs that the pages of a file pass through. The next file can have them. Owned by one thread. */
@Internal
public final class PageBuffers {
    /** An array that an unusual page has made larger is not passed on. */
    private static final int MAX_KEPT_BYTES = 2 << 20;

    private static final byte[] NONE = new byte[0];

    private final List<Buffer> buffers = new ArrayList<>();
    private PageDecompressor codecs = new PageDecompressor();

    /** What the file that is being read has made it take. */
    private long taken;

    /** The heap that one thing takes, which a file can make as large as it likes. */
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

    /** An array that grows. */
    final class Buffer {
        private final Reservation share = new Reservation("a page");
        private byte[] bytes = NONE;

        /** The same array as before if it has room for so many bytes and a cursor's padding, or else a new one. */
        byte[] withRoomFor(int size) {
            if (bytes.length - ByteCursor.PADDING < size) {
                Limits.checkSize("a page", size, Limits.PAGE_BYTES);
                share.growTo(size);
                // Pages of a column are alike in size; the slack spares growing for each.
                bytes = new byte[Math.addExact(size, size / 8 + ByteCursor.PADDING)];
            }
            return bytes;
        }
    }

    /** Takes what it is for, as errors name it. */
    public Reservation newReservation(String subject) {
        return new Reservation(subject);
    }

    Buffer newBuffer() {
        Buffer buffer = new Buffer();
        buffers.add(buffer);
        return buffer;
    }

    PageDecompressor codecs() {
        return codecs;
    }

    /** Exchanges the contents, so that none are ever shared. The files of a table are alike, so the sizes fit. */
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
