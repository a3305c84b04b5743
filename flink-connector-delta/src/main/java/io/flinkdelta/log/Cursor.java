package io.flinkdelta.log;

import org.apache.flink.annotation.Internal;

/**
 * A place in the replay of a {@link LogSegment}: just after an add.
 *
 * @param file the index of the log file, in the order of replay
 * @param position how many of that file's entries have been passed
 * @param fingerprint of all that came before, to notice a log that has been rewritten since
 */
@Internal
public record Cursor(int file, long position, long fingerprint) {
    public static final Cursor START = new Cursor(0, 0, 0);

    boolean isBefore(Cursor other) {
        return file != other.file ? file < other.file : position < other.position;
    }
}
