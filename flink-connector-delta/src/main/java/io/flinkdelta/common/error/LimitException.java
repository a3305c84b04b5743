package io.flinkdelta.common.error;

import org.apache.flink.annotation.Internal;

/** Input that may be valid, but is too large or too deeply nested: see {@link Limits}. */
@Internal
public final class LimitException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The problem is a phrase in lower case. The caller quotes it in an error that names the file. */
    public LimitException(String clause) {
        super(clause);
    }
}
