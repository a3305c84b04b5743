package io.flinkdelta.common.io;

import org.apache.flink.annotation.Internal;

/**
 * Says how many files a reader may fetch ahead. The window widens only while the reader has to wait, so a fast store or
 * a slow job keeps few requests in flight. Owned by one thread.
 */
@Internal
public final class FetchWindow {
    static final int MAX_WIDTH = 64;

    private static final int FIRST_WIDTH = 16;
    private static final long MAX_BYTES = 16 << 20;

    private int width = FIRST_WIDTH;

    /**
     * After a wait, each of the files that were in flight widens the window by one. That doubles it in a round trip.
     */
    private int growth;

    /** Whether this many files, of this total size, may be held. One file is always allowed. */
    public boolean allows(int files, long bytes) {
        return files <= 1 || (files <= width && bytes <= MAX_BYTES);
    }

    /** Call it when the reader moves on to a file. */
    public void onNextFile(boolean hasArrived) {
        growth = hasArrived ? Math.max(0, growth - 1) : width;
        if (growth > 0 && width < MAX_WIDTH) {
            width++;
        }
    }
}
