package io.flinkdelta.common.io;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A file that exists, as a probe or a listing saw it. */
@Internal
public record FileInfo(String name, long size, long modificationTime) implements Serializable {
    private static final long SECOND = 1000;

    /** Whether the other is this one, seen again. A store may list times in milliseconds, and give them in seconds when probed. */
    public boolean isSameFileAs(@Nullable FileInfo other) {
        if (other == null || size != other.size) {
            return false;
        }
        long earlier = Math.min(modificationTime, other.modificationTime);
        return Math.abs(modificationTime - other.modificationTime) < (earlier % SECOND == 0 ? SECOND : 1);
    }
}
