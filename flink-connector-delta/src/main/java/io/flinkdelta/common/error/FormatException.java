package io.flinkdelta.common.error;

import org.apache.flink.annotation.Internal;

/**
 * Bytes or text that break their format. Parsers do not know what they are reading; their caller wraps this in a
 * {@link DeltaReadException} that does.
 */
@Internal
public sealed class FormatException extends RuntimeException permits UnsupportedException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates an error to be quoted in another.
     *
     * @param describe what is wrong, in lower case and without a full stop
     */
    public FormatException(String describe) {
        super(describe);
    }

    public FormatException(String describe, Throwable cause) {
        super(describe, cause);
    }

    /** The same error with the place where it happened, such as "column `a`". */
    public FormatException locatedIn(String place) {
        return new FormatException("in " + place + ", " + getMessage(), this);
    }

    /** What went wrong, as a clause. Libraries report bad input in exceptions of their own. */
    public static String describe(Exception failure) {
        return failure instanceof FormatException ? String.valueOf(failure.getMessage()) : failure.toString();
    }
}
