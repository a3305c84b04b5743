package io.flinkdelta.delta.scan.spec;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Where a job that has no state begins. */
@Internal
public sealed interface ScanStart extends Serializable {
    /** All the rows of a version, and then the commits after it. */
    record WithSnapshot(long version) implements ScanStart {}

    /**
     * The commits from a version on.
     *
     * @param notBefore a time, in epoch milliseconds, that no commit had reached at planning
     */
    record AtCommit(long version, @Nullable Long notBefore) implements ScanStart {}

    /**
     * A time that log cleanup has passed. That is no error at planning, because the job may be restored.
     *
     * @param problem sentences for the error
     */
    record Expired(String problem) implements ScanStart {}
}
