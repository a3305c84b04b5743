package io.flinkdelta.model;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The table cannot be read as asked, and trying again will not help. A failure of the storage,
 * which may pass, is an {@link java.io.IOException} instead.
 */
@Internal
public final class DeltaReadException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates an error that names the table.
     *
     * @param problem sentences that name the version or file, the cause and what to do
     */
    public DeltaReadException(String table, String problem, @Nullable Throwable cause) {
        super("Cannot read the Delta table at " + table + ". " + problem, cause);
    }

    public DeltaReadException(String table, String problem) {
        this(table, problem, null);
    }
}
