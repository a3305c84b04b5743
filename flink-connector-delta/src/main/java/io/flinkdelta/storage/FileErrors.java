package io.flinkdelta.storage;

import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.FormatException;
import java.io.FileNotFoundException;
import java.io.IOException;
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

    /**
     * Throws a {@link DeltaReadException} if the file is missing or damaged. Any other failure may
     * pass, and is returned for the caller to throw.
     */
    public IOException explain(Exception failure) {
        if (failure instanceof DeltaReadException explained) {
            throw explained;
        }
        String subject = Character.toUpperCase(file.charAt(0)) + file.substring(1);
        if (failure instanceof FileNotFoundException) {
            throw new DeltaReadException(table.toString(), subject + " is missing. " + ifMissing, failure);
        }
        if (failure instanceof FormatException) {
            throw new DeltaReadException(
                    table.toString(),
                    "%s is unreadable: %s. %s".formatted(subject, failure.getMessage(), ifDamaged),
                    failure);
        }
        return new IOException(
                "Reading %s of the Delta table at %s failed: %s".formatted(file, table, failure), failure);
    }
}
