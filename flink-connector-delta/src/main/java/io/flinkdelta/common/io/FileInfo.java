package io.flinkdelta.common.io;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The status of an existing file, from a status request or a listing. */
@Internal
public record FileInfo(String name, long size, long modificationTime) implements Serializable {
    private static final long SECOND = 1000;

    /**
     * Whether the other status shows the same, unchanged file. A store may give times in milliseconds in a listing, but
     * in whole seconds in a status request.
     */
    public boolean isSameFileAs(@Nullable FileInfo other) {
        if (other == null || size != other.size) {
            return false;
        }
        long earlier = Math.min(modificationTime, other.modificationTime);
        return Math.abs(modificationTime - other.modificationTime) < (earlier % SECOND == 0 ? SECOND : 1);
    }
}
