package io.flinkdelta.flink.table.lookup;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.spill.SpillFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Memory for a lookup cache. All caches of a TaskManager share a quarter of its heap. Once that is taken, a block is a
 * temporary file that is mapped into memory.
 */
final class CacheBlock implements AutoCloseable {
    static final long HEAP_BUDGET = Runtime.getRuntime().maxMemory() / 4;

    /** The sum is a system property, because each job may have its own copy of this class and of any static field. */
    private static final String RESERVED = "io.flinkdelta.lookup.reserved-bytes";

    private final @Nullable SpillFile file;
    private @Nullable ByteBuffer bytes;

    private CacheBlock(ByteBuffer bytes, @Nullable SpillFile file) {
        this.bytes = bytes.order(ByteOrder.nativeOrder());
        this.file = file;
    }

    /** Returns a block of zeros. */
    static CacheBlock allocate(int size) throws IOException {
        if (reserve(size)) {
            return new CacheBlock(ByteBuffer.allocate(size), null);
        }
        SpillFile file = new SpillFile("the rows of a lookup");
        try {
            return new CacheBlock(file.appendMapped(size), file);
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    static long reservedHeap() {
        return Long.getLong(RESERVED, 0);
    }

    /** Returns false if the budget has no room. A negative number gives bytes back. */
    static boolean reserve(long bytes) {
        Properties properties = System.getProperties();
        synchronized (properties) {
            long total = reservedHeap() + bytes;
            if (total <= HEAP_BUDGET) {
                properties.setProperty(RESERVED, Long.toString(total));
            }
            return total <= HEAP_BUDGET;
        }
    }

    ByteBuffer bytes() {
        return requireNonNull(bytes);
    }

    /** No thread may use the bytes afterwards. */
    @Override
    public void close() {
        if (file != null) {
            file.close();
        } else if (bytes != null) {
            reserve(-bytes.capacity());
        }
        bytes = null;
    }
}
