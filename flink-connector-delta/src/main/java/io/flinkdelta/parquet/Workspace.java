package io.flinkdelta.parquet;

import io.flinkdelta.encoding.ByteCursor;
import io.flinkdelta.encoding.Codecs;
import io.flinkdelta.model.Limits;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The arrays and codecs that the pages of a file pass through. The next file can have them. Owned by one thread. */
@Internal
public final class Workspace {
    /** An array that an unusual page has made larger is not passed on. */
    private static final int LARGEST_KEPT = 2 << 20;

    private static final byte[] NONE = new byte[0];

    private final List<Buffer> buffers = new ArrayList<>();
    private Codecs codecs = new Codecs();

    /** What the file that is being read has made it take. */
    private long taken;

    /** The heap that one thing takes, which a file can make as large as it likes. */
    final class Share {
        private final String subject;
        private long bytes;

        private Share(String subject) {
            this.subject = subject;
        }

        /** Call it before allocating. */
        void growTo(long needed) {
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
        private final Share share = new Share("a page");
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
    Share newShare(String subject) {
        return new Share(subject);
    }

    Buffer newBuffer() {
        Buffer buffer = new Buffer();
        buffers.add(buffer);
        return buffer;
    }

    Codecs codecs() {
        return codecs;
    }

    /** Exchanges the contents, so that none are ever shared. The files of a table are alike, so the sizes fit. */
    void swapWith(Workspace other) {
        for (int i = 0; i < buffers.size(); i++) {
            Buffer theirs = i < other.buffers.size() ? other.buffers.get(i) : other.newBuffer();
            byte[] ours = buffers.get(i).bytes;
            buffers.get(i).bytes = theirs.bytes;
            theirs.bytes = ours.length <= LARGEST_KEPT ? ours : NONE;
        }
        Codecs ours = codecs;
        codecs = other.codecs;
        other.codecs = ours;
    }
}
