package io.flinkdelta.split;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * Where a read of commits stops. Both limits are inclusive.
 *
 * @param time in epoch milliseconds
 * @param isImplied whether the version is just the newest that planning found. A restored job then keeps its own.
 */
@Internal
public record End(long version, long time, boolean isImplied) implements Serializable {
    public static final End NEVER = atVersion(Long.MAX_VALUE);

    public static End atVersion(long version) {
        return new End(version, Long.MAX_VALUE, false);
    }

    public static End atTime(long time) {
        return new End(Long.MAX_VALUE, time, false);
    }

    public static End atNewest(long version) {
        return new End(version, Long.MAX_VALUE, true);
    }
}
