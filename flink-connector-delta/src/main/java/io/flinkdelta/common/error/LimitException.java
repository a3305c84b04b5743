package io.flinkdelta.common.error;

import org.apache.flink.annotation.Internal;

/** Something that may be sound, but is too large or too deep: see {@link Limits}. */
@Internal
public final class LimitException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Takes a clause in lower case, to be quoted in an error that knows what was being read. */
    public LimitException(String clause) {
        super(clause);
    }
}
