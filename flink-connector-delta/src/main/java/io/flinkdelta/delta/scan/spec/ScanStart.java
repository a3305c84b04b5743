package io.flinkdelta.delta.scan.spec;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Where a job without restored state starts reading. */
@Internal
public sealed interface ScanStart extends Serializable {
    /** Reads all the rows of a version, and then the commits after it. */
    record WithSnapshot(long version) implements ScanStart {}

    /**
     * Reads the commits from a version on.
     *
     * @param notBefore a starting time, in epoch milliseconds, that was still after the newest commit at planning
     */
    record AtCommit(long version, @Nullable Long notBefore) implements ScanStart {}

    /**
     * A starting time whose commits log cleanup has removed. Planning does not fail on it, because the job may be
     * restored from state.
     *
     * @param problem the error for a job without state
     */
    record Expired(String problem) implements ScanStart {}
}
