package io.flinkdelta.flink.table.lookup;

import java.util.Properties;

/**
 * One cache's part of the heap that all lookup caches without a size of their own share. It counts the larger of the version
 * that is held and the one that is being loaded, so the heap in use is at most twice the budget. It is thread-safe.
 */
final class CacheMemoryBudget {
    static final long BUDGET = Runtime.getRuntime().maxMemory() / 4;

    /** The sum is a system property, because each job may have its own copy of this class and of any static field. */
    private static final String TOTAL = "io.flinkdelta.lookup.reserved-bytes";

    private long reserved;
    private boolean isClosed;

    /** Returns false if the budget has no room for this cache to be so large, or if it has been closed. */
    synchronized boolean growTo(long bytes) {
        return !isClosed && (bytes <= reserved || resize(bytes));
    }

    /** Gives back what a version that has been swapped out took beyond its successor. */
    synchronized void shrinkTo(long bytes) {
        resize(Math.min(bytes, reserved));
    }

    synchronized void close() {
        isClosed = true;
        resize(0);
    }

    /** What the other caches have. */
    synchronized long ofOthers() {
        return Long.getLong(TOTAL, 0) - reserved;
    }

    private boolean resize(long bytes) {
        Properties properties = System.getProperties();
        synchronized (properties) {
            long total = ofOthers() + bytes;
            if (bytes > reserved && total > BUDGET) {
                return false;
            }
            properties.setProperty(TOTAL, Long.toString(total));
            reserved = bytes;
            return true;
        }
    }
}
