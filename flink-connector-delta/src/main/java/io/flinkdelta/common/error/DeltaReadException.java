package io.flinkdelta.common.error;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The table cannot be read as the query asks, and a retry will not help. A storage failure, which may be temporary, is
 * an {@link java.io.IOException} instead.
 */
@Internal
public final class DeltaReadException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String problem;

    /**
     * Creates an error that names the table.
     *
     * @param problem sentences that name the version or file, the cause and what to do
     */
    public DeltaReadException(String table, String problem, @Nullable Throwable cause) {
        super(Secrets.redact("Cannot read the Delta table at " + table + ". " + problem));
        this.problem = problem;
        // Flink's SQL client prints only the last "Caused by" of a stack trace, and that must be this error. The causes
        // are therefore attached as suppressed exceptions.
        for (Throwable link = cause; link != null; link = link.getCause()) {
            Exception copy = new Exception(Secrets.redact(link.toString()));
            copy.setStackTrace(link.getStackTrace());
            addSuppressed(copy);
        }
    }

    public DeltaReadException(String table, String problem) {
        this(table, problem, null);
    }

    /** Returns the message without the sentence that names the table. */
    public String problem() {
        return problem;
    }
}
