package io.flinkdelta.delta.scan.spec;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * Tells the filter of one job from that of another. Stored state holds it.
 *
 * @param hash equal for equal conditions, whatever the names of their columns
 * @param text the conditions as SQL, for errors
 */
@Internal
public record FilterFingerprint(long hash, String text) implements Serializable {
    public static final FilterFingerprint NONE = new FilterFingerprint(0, "none");
}
