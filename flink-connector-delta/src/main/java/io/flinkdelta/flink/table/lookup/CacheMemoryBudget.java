package io.flinkdelta.flink.table.lookup;

import java.util.Properties;

/**
 * One cache's reservation in the heap budget that all lookup caches without their own size limit share. It covers the
 * larger of the current version and the version being loaded, so the heap in use is at most twice the budget. It is
 * thread-safe.
 */
final class CacheMemoryBudget {
    static final long BUDGET = Runtime.getRuntime().maxMemory() / 4;

    /** The sum is a system property, because each job may have its own copy of this class and of any static field. */
    private static final String TOTAL = "io.flinkdelta.lookup.reserved-bytes";

    private long reserved;
    private boolean isClosed;

    /** Raises the reservation. Returns false if the budget has no room, or this cache has been closed. */
    synchronized boolean growTo(long bytes) {
        return !isClosed && (bytes <= reserved || resize(bytes));
    }

    /** Lowers the reservation after a larger version has been swapped out. */
    synchronized void shrinkTo(long bytes) {
        resize(Math.min(bytes, reserved));
    }

    synchronized void close() {
        isClosed = true;
        resize(0);
    }

    /** Returns the bytes that all other caches have reserved. */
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
