package io.flinkdelta.delta.table;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.common.error.UnsupportedException;
import java.io.CharConversionException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Builds the errors for one file of a table. An error says that the file is damaged only if a parser has rejected its
 * bytes.
 *
 * @param file names the file, such as "commit 7"
 * @param ifMissing sentences on why the file may be gone, and what to do
 * @param ifDamaged sentences on what to do if the file is damaged
 */
@Internal
public record FileErrors(DeltaTable table, String file, String ifMissing, String ifDamaged) {
    private static final String IF_TOO_LARGE =
            "Raise the heap if that is the limit. Otherwise restore the file if it is damaged, or rewrite it in smaller parts.";

    private static final String IF_OTHERS_READ_IT = "If other engines read it, report this as a bug of the connector.";

    private static final String IF_UNEXPECTED =
            "That is a bug of the connector, and no sign that the file is damaged. Report it with this stack trace. Until it is fixed, leave columns out of the query or read a version without the file.";

    /**
     * Throws a {@link DeltaReadException} if a retry cannot help. A storage failure is returned instead, for the caller
     * to throw.
     */
    public IOException classify(Exception failure) {
        if (failure instanceof DeltaReadException explained) {
            throw explained;
        } else if (failure instanceof UncheckedIOException wrapped) {
            return classify(requireNonNull(wrapped.getCause()));
        } else if (failure instanceof FileNotFoundException) {
            throw error("is missing. " + ifMissing, failure);
        } else if (failure instanceof LimitException) {
            throw error("is beyond a limit: %s. %s".formatted(failure.getMessage(), IF_TOO_LARGE), failure);
        } else if (failure instanceof UnsupportedException unsupported) {
            throw error("cannot be read: %s. %s".formatted(failure.getMessage(), unsupported.remedy()), failure);
        } else if (failure instanceof FormatException) {
            throw damaged(failure.getMessage(), failure);
        } else if (failure instanceof CharConversionException) {
            // Jackson takes zeroed bytes for UTF-32, and its decoder then throws this IOException.
            throw damaged("its bytes are not text", failure);
        } else if (failure instanceof RuntimeException) {
            throw error(
                    "could not be read, because of an unexpected %s. %s".formatted(failure, IF_UNEXPECTED), failure);
        }
        return new IOException(
                Secrets.redact("Reading %s of the Delta table at %s failed: %s".formatted(file, table, failure)),
                failure);
    }

    private DeltaReadException damaged(@Nullable String clause, Exception cause) {
        return error("is unreadable: %s. %s %s".formatted(clause, ifDamaged, IF_OTHERS_READ_IT), cause);
    }

    private DeltaReadException error(String predicate, Exception cause) {
        String subject = Character.toUpperCase(file.charAt(0)) + file.substring(1);
        return table.error(subject + " " + predicate, cause);
    }
}
