package io.flinkdelta.storage;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.LimitException;
import io.flinkdelta.model.Secrets;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.annotation.Internal;

/**
 * Words the errors for one file of a table.
 *
 * @param file what it is, such as "commit 7"
 * @param ifMissing sentences on why it may be gone and what to do
 * @param ifDamaged sentences on what to do
 */
@Internal
public record FileErrors(Location table, String file, String ifMissing, String ifDamaged) {
    private static final String IF_TOO_LARGE =
            "Raise the heap if that is the limit. Otherwise restore the file if it is damaged, or rewrite it in smaller parts.";

    /**
     * Throws a {@link DeltaReadException} if the file is missing, damaged or too large. A failure of the storage may pass,
     * and is returned for the caller to throw.
     */
    public IOException explain(Exception failure) {
        if (failure instanceof DeltaReadException explained) {
            throw explained;
        } else if (failure instanceof UncheckedIOException wrapped) {
            return explain(requireNonNull(wrapped.getCause()));
        } else if (failure instanceof FileNotFoundException) {
            throw fault("is missing. " + ifMissing, failure);
        } else if (failure instanceof LimitException) {
            throw fault("is beyond a limit: %s. %s".formatted(failure.getMessage(), IF_TOO_LARGE), failure);
        } else if (failure instanceof RuntimeException) {
            throw fault("is unreadable: %s. %s".formatted(FormatException.clause(failure), ifDamaged), failure);
        }
        return new IOException(
                Secrets.hide("Reading %s of the Delta table at %s failed: %s".formatted(file, table, failure)),
                failure);
    }

    private DeltaReadException fault(String predicate, Exception cause) {
        String subject = Character.toUpperCase(file.charAt(0)) + file.substring(1);
        return new DeltaReadException(table.toString(), subject + " " + predicate, cause);
    }
}
