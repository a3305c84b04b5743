package io.flinkdelta.delta.scan.spec;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * Identifies a job's filter, so that a restore can detect a changed one. Stored state holds it.
 *
 * @param hash equal for equal conditions, even if their columns have been renamed
 * @param text the conditions as SQL, for errors
 */
@Internal
public record FilterFingerprint(long hash, String text) implements Serializable {
    public static final FilterFingerprint NONE = new FilterFingerprint(0, "none");
}
