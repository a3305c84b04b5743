package io.flinkdelta.delta.scan.spec;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * The last commit that a scan reads. Both limits are inclusive.
 *
 * @param time in epoch milliseconds
 * @param isImplied whether no option named the version, and it is only the newest that planning found. A restored job
 *     then keeps its stored end
 */
@Internal
public record ScanEnd(long version, long time, boolean isImplied) implements Serializable {
    public static final ScanEnd NEVER = atVersion(Long.MAX_VALUE);

    public static ScanEnd atVersion(long version) {
        return new ScanEnd(version, Long.MAX_VALUE, false);
    }

    public static ScanEnd atTime(long time) {
        return new ScanEnd(Long.MAX_VALUE, time, false);
    }

    public static ScanEnd atNewest(long version) {
        return new ScanEnd(version, Long.MAX_VALUE, true);
    }
}
