package io.flinkdelta.common.error;

import org.apache.flink.annotation.Internal;

/**
 * Bytes or text that violate their format. A parser does not know which file it reads, so its caller wraps this in a
 * {@link DeltaReadException} that names the file.
 */
@Internal
public sealed class FormatException extends RuntimeException permits UnsupportedException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates an error that will be quoted inside another message.
     *
     * @param problem what is wrong, in lower case and without a full stop
     */
    public FormatException(String problem) {
        super(problem);
    }

    public FormatException(String problem, Throwable cause) {
        super(problem, cause);
    }

    /** Returns the same error with its location added, such as "column `a`". */
    public FormatException locatedIn(String location) {
        return new FormatException("in " + location + ", " + getMessage(), this);
    }

    /** Describes a failure as a phrase to quote. It also accepts the exceptions that libraries throw for bad input. */
    public static String describe(Exception failure) {
        return failure instanceof FormatException ? String.valueOf(failure.getMessage()) : failure.toString();
    }
}
